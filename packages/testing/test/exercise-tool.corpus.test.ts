import Ajv from 'ajv/dist/2020';
import addFormats from 'ajv-formats';
import { defineTool } from 'toolwright';
import { ExerciseError, exerciseTool } from 'toolwright/testing';
import { readCorpus, report } from '../../../test/support/corpus';
import { BUGS, ORDERS } from './seeded-bugs';

const toolOf = (params, run) =>
  defineTool({ name: 'subject', description: 'A tool.', params, run });

it("makes valid arguments for the corpus's MCP tools", async () => {
  const corpus = readCorpus('mcp-tools.jsonl');
  const ajv = addFormats(new Ajv({ strict: false, logger: false, validateSchema: false }));
  const judgeOf = (schema) => {
    try {
      return ajv.compile(schema);
    } catch {
      return undefined;
    }
  };
  const missed = [];
  let [calls, withUntried, unjudged] = [0, 0, 0];
  for (const { name, inputSchema } of corpus) {
    // Ajv on the schema as published is a judge that shares none of our code.
    const { $schema: _, $id: __, ...published } = inputSchema;
    const isValid = judgeOf(published);
    if (!isValid) unjudged++;
    const run = (args = {}) => {
      if (isValid && !isValid(args)) throw new Error(ajv.errorsText(isValid.errors));
    };
    try {
      const { runs, untried } = await exerciseTool(toolOf(inputSchema, run), {
        seed: 1,
        timeoutMs: 60_000,
      });
      calls += runs;
      if (untried.length > 0) withUntried++;
    } catch (error) {
      missed.push(`${name}: ${error.message}`);
    }
  }
  const made = corpus.length - missed.length;
  report(
    `exerciseTool: ${made} of ${corpus.length} tools, ${calls} calls, ${withUntried} with an argument never set, ${unjudged} that Ajv cannot read`,
  );
  missed.forEach(report);
  expect(made / corpus.length).toBeGreaterThanOrEqual(0.98);
}, 600_000);

it.each(Object.entries(ORDERS))(
  'finds each seeded bug with any seed: %s',
  async (kind, params) => {
    const outcomes = [];
    for (const [run] of Object.values(BUGS)) {
      for (let seed = 0; seed < 5; seed++)
        outcomes.push(await exerciseTool(toolOf(params, run), { seed }).catch((error) => error));
    }
    const found = outcomes.filter((outcome) => outcome instanceof ExerciseError).length;
    report(`exerciseTool, ${kind}: ${found} of ${outcomes.length} seeded bugs`);
    expect(found).toBe(outcomes.length);
  },
  600_000,
);
