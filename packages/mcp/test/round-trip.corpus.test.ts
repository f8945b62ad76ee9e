import Ajv from 'ajv/dist/2020';
import addFormats from 'ajv-formats';
import { defineTool, ToolRegistry } from 'toolwright';
import { fromMcp } from 'toolwright/mcp';
import { readCorpus, report } from '../../../test/support/corpus';
import { argumentsFor } from './arguments-for';
import { clientOf, ERAS } from './support';

const corpus = readCorpus('mcp-tools.jsonl').map((tool, index) => ({
  ...tool,
  // Two servers share a name.
  name: `t${index}_${tool.name}`,
  cases: argumentsFor(tool.inputSchema),
}));

/** Ajv's verdict on the schema as published, as a judge that shares none of our code. */
function judgeOf({ $schema: _, ...schema }) {
  try {
    return addFormats(new Ajv({ strict: false, logger: false, ownProperties: true })).compile(
      schema,
    );
  } catch {
    return undefined;
  }
}

it.each(ERAS)(
  'keeps what every tool accepts and refuses, out and back in with a %s client',
  async (era) => {
    const original = new ToolRegistry({ repair: false }).register(
      corpus.map(({ name, description, inputSchema }) =>
        defineTool({ name, description, params: inputSchema, run: (args) => ({ args }) }),
      ),
    );
    const onSkip = jest.fn();
    const imported = await fromMcp(await clientOf(original, era), { onSkip });
    expect(onSkip).not.toHaveBeenCalled();
    expect(imported).toHaveLength(348);

    // The server would hide a schema that had come back too loose, so note who let a call in.
    let passedNear;
    const note = { intercept: (_, next) => ((passedNear = true), next()) };
    const returned = new ToolRegistry({ repair: false, interceptors: [note] }).register(imported);
    const counts = { accepted: 0, refused: 0, unjudged: 0 };
    const [differences, neverAccepted] = [[], []];
    for (const { name, description, inputSchema, cases } of corpus) {
      expect(returned.get(name).description).toBe(description);
      const judge = judgeOf(inputSchema);
      const acceptedBefore = counts.accepted;
      if (!judge) counts.unjudged++;
      for (const args of cases) {
        passedNear = false;
        const direct = await original.call({ name, arguments: args });
        const remote = await returned.call({ name, arguments: args });
        const verdicts = [direct.ok, passedNear, remote.ok, judge?.(args) ?? direct.ok];
        if (new Set(verdicts).size > 1) differences.push({ name, args, verdicts });
        else expect(remote.origin).toEqual(direct.origin);
        counts[direct.ok ? 'accepted' : 'refused']++;
      }
      if (counts.accepted === acceptedBefore) neverAccepted.push(name);
    }
    report(`MCP round trip, ${era}: ${imported.length} tools, ${JSON.stringify(counts)}`);
    expect(differences).toEqual([]);
    expect(neverAccepted).toEqual([]);
    expect(counts.refused).toBeGreaterThan(corpus.length);
  },
  600_000,
);
