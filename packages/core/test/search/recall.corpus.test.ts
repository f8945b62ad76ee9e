import { join } from 'node:path';
import MiniSearch from 'minisearch';
import { defineTool, ToolRegistry } from 'toolwright';
import { readCorpus, readJsonLines, report } from '../../../../test/support/corpus';

const isFirstOfName = (tool, index, all) =>
  all.findIndex(({ name }) => name === tool.name) === index;

const lines = readCorpus('bfcl.jsonl');
const tools = lines.flatMap((line) => line.tools).filter(isFirstOfName);
const questions = lines.map(({ question, calls }) => ({ question, tool: calls[0].name }));

const countHits = (requests, search) =>
  requests.filter(({ question, tool }) => search(question).some(({ name }) => name === tool))
    .length;

test("the pool and the judging give the corpus's own figures for MiniSearch alone", () => {
  const hitsWith = (textsOf) => {
    const fields = Object.keys(textsOf(tools[0]));
    const index = new MiniSearch({ fields });
    index.addAll(tools.map((tool, id) => ({ id, ...textsOf(tool) })));
    const topFive = (question) => index.search(question).slice(0, 5);
    return countHits(questions, (question) => topFive(question).map(({ id }) => tools[id]));
  };
  const split = (name) => name.replace(/([a-z\d])([A-Z])/g, '$1 $2').replace(/[._]/g, ' ');
  const plain = ({ name, description }) => ({ name, description });
  const enriched = ({ name, description, parameters }) => ({
    name: split(name),
    description,
    parameters: Object.keys(parameters.properties)
      .map((key) => `${split(key)} ${parameters.properties[key].description ?? ''}`)
      .join(' '),
  });

  expect([tools.length, lines.length]).toEqual([474, 600]);
  expect([hitsWith(plain), hitsWith(enriched)]).toEqual([463, 520]);
});

/** Prints the recall at 5 and at 10, and gives the first. */
function recallOf(label, pool, requests) {
  const registry = new ToolRegistry().register(
    pool.map(({ name, description, parameters, inputSchema }) =>
      defineTool({ name, description, params: parameters ?? inputSchema, run: () => '' }),
    ),
  );
  const [atFive] = [5, 10].map((limit) => {
    const hits = countHits(requests, (question) => registry.search(question, { limit }));
    const percent = (100 * hits) / requests.length;
    report(
      `Search, ${label}, top ${limit}: ${hits} of ${requests.length} (${percent.toFixed(1)}%)`,
    );
    return percent;
  });
  return atFive;
}

test('the right tool is among the first five for at least 93% of the BFCL questions', () => {
  expect(recallOf('BFCL', tools, questions)).toBeGreaterThanOrEqual(93);
});

// A model wrote and labelled these without sight of the ranking. Choose no setting on them.
test('and for more than half of the freely worded requests for MCP tools', () => {
  const requests = readJsonLines(join(__dirname, 'mcp-requests.jsonl'));
  const pool = readCorpus('mcp-tools.jsonl').filter(isFirstOfName);
  expect(recallOf('MCP', pool, requests)).toBeGreaterThan(50);
});
