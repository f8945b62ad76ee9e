import { readFileSync } from 'node:fs';
import { runPage } from '../../../../test/docs/pages';
import { hubRefusal, install, MODEL, STAGE, startModel } from '../../../../test/local-model';
import { report } from '../../../../test/support/corpus';
import { registryOf, SETS } from './sets';

jest.setTimeout(900_000);

const refusal = hubRefusal();
if (refusal)
  report(`\n!!! SEARCH BY MEANING IS NOT TESTED. The hub refused ${MODEL}: ${refusal}\n`);

(refusal ? describe.skip : describe)(`with ${MODEL}`, () => {
  let model;
  beforeAll(async () => {
    install();
    model = startModel();
    await model.embed(['The first call downloads the model.']);
  });
  afterAll(() => model?.close());

  /** The percentage of requests whose tool is in the top 5, for each way of searching. */
  async function recallOf(label) {
    const { tools, requests } = SETS[label];
    const embed = jest.fn(model.embed);
    const logger = { warn: jest.fn(), error: jest.fn() };
    const registry = registryOf(tools, { embed, embedTimeoutMs: Infinity, logger });
    await registry.find('anything');
    // The embeddings alone are judged on the very texts that the registry sends.
    const vectors = await model.embed(embed.mock.calls.slice(1).flat(2));
    expect(vectors).toHaveLength(tools.length);

    const hits = { words: 0, embeddings: 0, both: 0 };
    for (const { question, tool } of requests) {
      const isRight = ({ name }) => name === tool;
      hits.words += +registry.search(question).some(isRight);
      hits.both += +(await registry.find(question)).some(isRight);
      const [wanted] = await model.embed(embed.mock.lastCall[0]);
      const near = vectors.map((one) => one.reduce((sum, x, at) => sum + x * wanted[at], 0));
      const right = near[tools.findIndex(isRight)];
      hits.embeddings += +(near.filter((other) => other > right).length < 5);
    }
    expect(logger.warn).not.toHaveBeenCalled();

    const recall = {};
    for (const [way, count] of Object.entries(hits)) {
      recall[way] = (100 * count) / requests.length;
      report(`Find, ${label}, ${way}: ${count} of ${requests.length} (${recall[way].toFixed(1)}%)`);
    }
    return recall;
  }

  test('ToolE reaches 75%, and no less than the embeddings alone', async () => {
    const { embeddings, both } = await recallOf('ToolE');
    expect(both).toBeGreaterThanOrEqual(Math.max(75, embeddings));
  });

  test.each(['BFCL', 'MCP'])('%s is no lower than by words', async (label) => {
    const { words, both } = await recallOf(label);
    expect(both).toBeGreaterThanOrEqual(words);
  });

  test("the manual's example of a local model runs", async () => {
    const [, code] = readFileSync('docs/tools/search.md', 'utf8').match(/^```js\n(.*?^```)$/ms);
    await runPage({ name: 'example', text: `\`\`\`ts\n${code}`, root: STAGE });
  });
});
