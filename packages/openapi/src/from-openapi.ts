import {
  ForeignSchema,
  importTool,
  type LoadedTool,
  Timeout,
  ToolDefinitionError,
} from '../../core/src';
import {
  describeOperation,
  listOperations,
  type Operation,
  selectOperations,
} from './document/operations';
import { parseDocument } from './document/parse';
import { Part } from './document/part';
import { readSchemes } from './document/security';
import { OpenApiError } from './errors';
import { type OpenApiOptions, readOptions, requireKnown } from './options';
import { type Api, fillableNames, planOperation } from './plan';
import { runnerFor } from './request/call';
import { SchemaConverter } from './schema/converter';
import { longIntegerHooks, withExactIntegers, withNearIntegers } from './schema/long-integers';
import { responseSchema } from './schema/response';

/** Makes a tool of each operation of a Swagger 2.0 or OpenAPI 3.0, 3.1 or 3.2 document. */
export async function fromOpenApi<Deps = unknown>(
  document: string | Uint8Array | object,
  options: OpenApiOptions<Deps> = {},
): Promise<LoadedTool[]> {
  const settings = readOptions(options);
  const root = new Part(parseDocument(document, settings.maxDocumentChars));
  const operations = listOperations(root);
  const api = {
    settings,
    schemes: readSchemes(root),
    converter: new SchemaConverter('readOnly'),
    responseConverter: new SchemaConverter('writeOnly'),
  };
  const source = `the API "${root.get('info').get('title').text() ?? 'untitled'}"`;
  const tools = selectOperations(operations, settings).map((one) => toTool(one, api, source));

  const { credentials = {}, parameters } = settings;
  requireKnown('security scheme', Object.keys(credentials), [...api.schemes.keys()]);
  if (parameters) {
    requireKnown('parameter', Object.keys(parameters), operations.flatMap(namesIfReadable));
  }
  return tools;
}

function toTool(operation: Operation, api: Api, source: string): LoadedTool {
  const { name, tags, part } = operation;
  const { plan, params } = planOperation(operation, api);
  const run = runnerFor(plan, api.settings, api.schemes);
  const standIn = (args: unknown) => withNearIntegers(args, tool.paramsJsonSchema);
  let tool: LoadedTool;
  try {
    tool = importTool({
      name,
      description: describeOperation(operation),
      tags,
      params: new ForeignSchema(params, { standIn }),
      source,
      uncheckedReturns: () => responseSchema(part, api.responseConverter),
      idempotent: plan.idempotent,
      interceptors: [Timeout(api.settings.timeoutMs), ...longIntegerHooks(params)],
      run: (args, context) => run(withExactIntegers(args, tool.paramsJsonSchema), context),
    });
    return tool;
  } catch (error) {
    if (!(error instanceof ToolDefinitionError && error.cause instanceof Error)) throw error;
    throw part.fault(`in the schema of its arguments, ${error.cause.message}`, error);
  }
}

/** An operation that was filtered out may be broken, and that is no fault. */
function namesIfReadable(operation: Operation): string[] {
  try {
    return fillableNames(operation);
  } catch (error) {
    if (error instanceof OpenApiError) return [];
    throw error;
  }
}
