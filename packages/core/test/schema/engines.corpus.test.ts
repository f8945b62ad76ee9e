import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { fromOpenApi } from 'toolwright/openapi';
import { CORPUS, readCorpus, report } from '../../../../test/support/corpus';
import { onBothEngines } from './both-engines';

const STRANGERS = [null, true, -1, 0.5, 1e12, '', '5', 'x'.repeat(300), [], [{}], {}];
const MAX_PLACES = 12;

/** A value that often fits the schema. `turn` picks among branches and members. */
function sampleOf(schema, root, turn, depth = 0) {
  if (typeof schema !== 'object' || depth > 8) return 'x';
  const sample = (child) => sampleOf(child, root, turn, depth + 1);
  const pick = (list) => list[turn % list.length];
  if (schema.$ref) return sample(root.$defs[schema.$ref.split('/').at(-1)]);
  if ('const' in schema) return schema.const;
  if (schema.enum) return pick(schema.enum);
  if (schema.properties) {
    const isWanted = ([name]) => schema.required?.includes(name) || (turn > 0 && depth < 4);
    const fields = Object.entries(schema.properties).filter(isWanted);
    return Object.fromEntries(fields.map(([name, field]) => [name, sample(field)]));
  }
  const branches = schema.anyOf ?? schema.oneOf ?? schema.allOf;
  if (branches) return sample(pick(branches));
  const type = pick([schema.type].flat());
  if (type === 'array') return [sample(schema.items)];
  if (type === 'number' || type === 'integer') return schema.minimum ?? 1;
  if (type === 'null') return null;
  if (schema.pattern) return textMatching(schema.pattern);
  return { boolean: true, object: {} }[type] ?? '1'.repeat(schema.minLength ?? 1);
}

function textMatching(pattern) {
  try {
    return fc.sample(fc.stringMatching(new RegExp(pattern)), { seed: 1, numRuns: 1 })[0];
  } catch {
    // fast-check cannot follow every pattern, and a text that fails is compared as well.
    return 'x';
  }
}

/** Copies of the value, each with one place removed, replaced, quoted or added to. */
function* mutationsOf(value) {
  if (typeof value !== 'object' || value === null) return yield JSON.stringify(value);
  const isList = Array.isArray(value);
  yield isList ? [...value, ...value] : { ...value, stray: 1 };
  for (const key of Object.keys(value).slice(0, MAX_PLACES)) {
    const having = (child) => Object.assign(isList ? [] : {}, value, { [key]: child });
    for (const stranger of [undefined, ...STRANGERS]) yield having(stranger);
    for (const child of mutationsOf(value[key])) yield having(child);
  }
}

const withSamples = (params, given = []) => ({
  params,
  calls: [...given, ...[0, 1, 2].map((turn) => sampleOf(params, documentOf(params), turn))],
});
const documentOf = (params) => ({ $defs: { ...params.definitions, ...params.$defs } });
const callsOf = (name, calls) =>
  calls.filter((one) => one.name === name).map((one) => one.arguments);

const SOURCES = {
  'bfcl.jsonl': (file) =>
    readCorpus(file).flatMap(({ tools, calls }) =>
      tools.map(({ name, parameters }) => withSamples(parameters, callsOf(name, calls))),
    ),
  'mcp-tools.jsonl': (file) => readCorpus(file).map(({ inputSchema }) => withSamples(inputSchema)),
  'mcp-runs.jsonl': (file) =>
    readCorpus(file).flatMap(({ tools, steps }) => {
      const calls = steps.flatMap((step) => step.calls);
      return tools.map(({ name, inputSchema }) => withSamples(inputSchema, callsOf(name, calls)));
    }),
  'trajectories.jsonl': (file) =>
    readCorpus(file).flatMap(({ tools }) =>
      (tools ?? []).map((one) => withSamples(one.function.parameters)),
    ),
  ...Object.fromEntries(
    [
      'slack-web.json',
      'discord.json',
      'qdrant.json',
      'twilio-api-v2010.yaml',
      'adyen-legal-entity-v3.yaml',
    ].map((file) => [file, operationsOf]),
  ),
};

async function operationsOf(file) {
  const document = readFileSync(join(CORPUS, 'openapi', file));
  const tools = await fromOpenApi(document, { baseUrl: 'http://127.0.0.1' });
  return tools.map(({ paramsJsonSchema }) => withSamples(paramsJsonSchema));
}

it.each(Object.entries(SOURCES))(
  '%s: the interpreter gives the verdicts, values, mends and messages that Ajv gives',
  async (file, read) => {
    const schemas = await read(file);
    const counts = { accepted: 0, refused: 0 };
    for (const { params, calls } of schemas) {
      const call = onBothEngines(params);
      const texts = calls.flatMap((args) =>
        [args, ...mutationsOf(args)].map((one) => JSON.stringify(one)),
      );
      for (const text of new Set(texts)) {
        const { compiled, interpreted } = await call(text);
        if (JSON.stringify(interpreted) !== JSON.stringify(compiled)) {
          expect({ text, ...interpreted }).toEqual({ text, ...compiled });
        }
        counts[compiled.ok ? 'accepted' : 'refused']++;
      }
    }
    report(
      `${file}: ${schemas.length} schemas, ${counts.accepted} accepted and ${counts.refused} refused by both`,
    );
    expect(Math.min(counts.accepted, counts.refused)).toBeGreaterThan(schemas.length / 2);
  },
  300_000,
);
