import MiniSearch from 'minisearch';
import { report } from '../../../../test/support/corpus';
import { registryOf, SETS } from './sets';

const { tools, requests: questions } = SETS.BFCL;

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

  expect([tools.length, questions.length]).toEqual([474, 600]);
  expect([hitsWith(plain), hitsWith(enriched)]).toEqual([463, 520]);
});

/** Prints the recall at 5 and at 10, and gives the first. */
function recallOf(label) {
  const { tools: pool, requests } = SETS[label];
  const registry = registryOf(pool);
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
  expect(recallOf('BFCL')).toBeGreaterThanOrEqual(93);
});

test('and for more than half of the freely worded requests for MCP tools', () => {
  expect(recallOf('MCP')).toBeGreaterThan(50);
});
