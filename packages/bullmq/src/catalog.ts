import {
  type BoundTool,
  importTool,
  type LoadedTool,
  MaxResultChars,
  type ObjectSchema,
  REASON_FIELD,
  resultLimitOf,
  type ToolContext,
} from '../../core/src';
import { FORMAT_VERSION, versionMismatch } from './protocol';

/** What a caller needs to stand in for a worker's tool. */
export interface ServedTool extends Pick<
  LoadedTool,
  'name' | 'description' | 'version' | 'tags' | 'idempotent' | 'thinkAugment'
> {
  schema: ObjectSchema;
  /** The root is not an object, and `schema` holds it as `input`. */
  isWrapped: boolean;
  maxResultChars: number | undefined;
}

export function writeCatalog(tools: readonly BoundTool[]): string {
  return JSON.stringify({ v: FORMAT_VERSION, tools: tools.map(describe) });
}

export function readCatalog(text: string, queue: string): ServedTool[] {
  const { v, tools } = JSON.parse(text) as { v: unknown; tools: ServedTool[] };
  if (v !== FORMAT_VERSION) throw new Error(versionMismatch(queue, v));
  return tools;
}

function describe(tool: BoundTool): ServedTool {
  const { name, description, version, tags, idempotent, thinkAugment } = tool;
  const schema = schemaOf(tool);
  const isWrapped = wraps(tool) && Object.keys(schema.properties ?? {}).join() === 'input';
  const limit = resultLimitOf(tool.hooks.prepare);
  // JSON has no Infinity.
  const maxResultChars = limit && Math.min(limit, Number.MAX_SAFE_INTEGER);
  const declared = { name, description, version, tags, idempotent, thinkAugment };
  return { ...declared, schema, isWrapped, maxResultChars };
}

const wraps = (tool: BoundTool) => ['value', 'tuple'].includes(tool.definition.params.shape.kind);

/** What the worker's interceptors advertise. Whether to ask for a reason is up to the caller. */
function schemaOf({ advertised: { parameters }, paramsJsonSchema }: BoundTool): ObjectSchema {
  if (Object.hasOwn(paramsJsonSchema.properties ?? {}, REASON_FIELD)) return parameters;
  const { [REASON_FIELD]: _, ...properties } = parameters.properties ?? {};
  return { ...parameters, properties };
}

/** Makes the caller's tool. `send` gets the arguments as a model would write them. */
export function standIn(
  served: ServedTool,
  queue: string,
  send: (args: unknown, context: ToolContext) => unknown,
): LoadedTool {
  const { schema, isWrapped, maxResultChars, ...declared } = served;
  const load = (params: object) =>
    importTool({
      ...declared,
      params,
      source: `the queue "${queue}"`,
      interceptors: maxResultChars === undefined ? [] : [MaxResultChars(maxResultChars)],
      // Declared async, so that `callSync` refuses before anything is sent.
      run: async (value, context) => send(isWrapped ? { input: value } : value, context),
    });
  if (!isWrapped) return load(schema);

  const root = schema.properties?.input;
  const definitions = schema.$defs && { $defs: schema.$defs };
  const tool = load({ ...Object(root), ...definitions });
  // A root that takes anything would be read as an object.
  return wraps(tool as BoundTool) ? tool : load({ anyOf: [root], ...definitions });
}
