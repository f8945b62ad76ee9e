import {
  type BoundTool,
  importTool,
  type JsonSchema,
  type LoadedTool,
  MaxResultChars,
  type ObjectSchema,
  REASON_FIELD,
  resultLimitOf,
  type ToolContext,
  type ToolInterceptor,
  type ToolReturn,
} from '../../core/src';
import { FORMAT_VERSION, versionMismatch } from './protocol';

/** What a caller needs to stand in for a worker's tool. */
export interface ServedTool
  extends
    Pick<LoadedTool, 'name' | 'description' | 'version' | 'tags' | 'idempotent' | 'thinkAugment'>,
    Partial<Pick<LoadedTool, 'endsRun' | 'external' | 'retain'>> {
  schema: ObjectSchema;
  /** What the worker holds each result to. */
  returns?: JsonSchema | undefined;
  /** An imported tool's schema of its results, which is only shown. */
  uncheckedReturns?: JsonSchema | undefined;
  mayLackData?: boolean | undefined;
  /** The root is not an object, and `schema` holds it as `input`. */
  isWrapped: boolean;
  maxResultChars: number | undefined;
  /** It has access rules, which only the worker can answer. */
  isRestricted?: boolean;
}

/** What a caller's tool needs of its worker. Arguments are as a model would write them. */
export interface FarSide {
  call(tool: ServedTool, args: unknown, context: ToolContext): unknown;
  hold(tool: ServedTool, args: unknown, context: ToolContext): Promise<ToolReturn>;
  accessRule(tool: ServedTool): ToolInterceptor;
}

interface Catalog {
  v: unknown;
  tools: ServedTool[];
  /** Beside the tools, where a caller that knows nothing of access rules passes over it. */
  restricted?: string[];
}

/** In a large API, each response schema may repeat most of the document, and is slow to convert. */
const MAX_UNCHECKED_CHARS = 4_000_000;

export function writeCatalog(tools: readonly BoundTool[]): string {
  const restricted = tools.flatMap(({ name, hooks }) => (hooks.allowsCaller.length ? [name] : []));
  let room = MAX_UNCHECKED_CHARS;
  const served = tools.map((tool): ServedTool => {
    const uncheckedReturns =
      room > 0 && !tool.definition.returns ? tool.returnsJsonSchema : undefined;
    if (uncheckedReturns) room -= JSON.stringify(uncheckedReturns).length;
    return { ...describe(tool), uncheckedReturns };
  });
  return JSON.stringify({ v: FORMAT_VERSION, tools: served, restricted });
}

export function readCatalog(text: string, queue: string): ServedTool[] {
  const { v, tools, restricted } = JSON.parse(text) as Catalog;
  if (v !== FORMAT_VERSION) throw new Error(versionMismatch(queue, v));
  const names = new Set(restricted);
  return tools.map((tool) => ({ ...tool, isRestricted: names.has(tool.name) }));
}

function describe(tool: BoundTool): ServedTool {
  const { name, description, version, tags, idempotent, thinkAugment, endsRun, external, retain } =
    tool;
  const schema = schemaOf(tool);
  const isWrapped = wraps(tool) && Object.keys(schema.properties ?? {}).join() === 'input';
  const limit = resultLimitOf(tool.hooks.prepare);
  // JSON has no Infinity.
  const maxResultChars = limit && Math.min(limit, Number.MAX_SAFE_INTEGER);
  const declared = { name, description, version, tags, idempotent, thinkAugment };
  const returns = tool.definition.returns?.jsonSchema;
  const mayLackData = returns && !tool.definition.dataSchema;
  const effects = { endsRun: endsRun || undefined, external: external || undefined, retain };
  return { ...declared, ...effects, schema, returns, mayLackData, isWrapped, maxResultChars };
}

const wraps = (tool: BoundTool) => ['value', 'tuple'].includes(tool.definition.params.shape.kind);

/** What the worker's interceptors advertise. Whether to ask for a reason is up to the caller. */
function schemaOf({ advertised: { parameters }, paramsJsonSchema }: BoundTool): ObjectSchema {
  if (Object.hasOwn(paramsJsonSchema.properties ?? {}, REASON_FIELD)) return parameters;
  const { [REASON_FIELD]: _, ...properties } = parameters.properties ?? {};
  return { ...parameters, properties };
}

/** Makes the caller's tool. */
export function standIn(served: ServedTool, queue: string, farSide: FarSide): LoadedTool {
  const { schema, isWrapped, maxResultChars, isRestricted, ...declared } = served;
  const written = (value: unknown) => (isWrapped ? { input: value } : value);
  const load = (params: object) =>
    importTool({
      ...declared,
      params,
      source: `the queue "${queue}"`,
      interceptors: [
        ...(isRestricted ? [farSide.accessRule(served)] : []),
        ...(maxResultChars === undefined ? [] : [MaxResultChars(maxResultChars)]),
      ],
      // Declared async, so that `callSync` refuses before anything is sent.
      run: async (value, context) => farSide.call(served, written(value), context),
      holdFarSide: (value, context) => farSide.hold(served, written(value), context),
    });
  if (!isWrapped) return load(schema);

  const root = schema.properties?.input;
  const definitions = schema.$defs && { $defs: schema.$defs };
  const tool = load({ ...Object(root), ...definitions });
  // A root that takes anything would be read as an object.
  return wraps(tool as BoundTool) ? tool : load({ anyOf: [root], ...definitions });
}
