import {
  ForeignSchema,
  importTool,
  type LoadedTool,
  OFFER_LONG_INTEGERS,
  Timeout,
  ToolDefinitionError,
  toolReturn,
  withExactIntegers,
  withNearIntegers,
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
import { responseSchema } from './schema/response';

/**
 * Makes a tool of each operation of a Swagger 2.0 or OpenAPI 3.0, 3.1 or 3.2 document.
 *
 * **Names.** A tool's name is its `operationId`, with other characters than letters, digits, `_`,
 * `.` and `-` replaced by `_`. With no id, `GET /pets/{petId}` becomes `get_pets_by_pet_id`. A
 * repeated name gets `_2`, `_3` and so on, whatever the filter. The operation's tags become the
 * tool's. GET, HEAD, PUT, DELETE, OPTIONS, TRACE and QUERY are `idempotent`.
 *
 * **Parameters.** Where two share a name, the later gets its location, as in `id_query`. Names that
 * providers refuse are mended: `filter[state]` is `filter_state`, and `created<` is `created_lt`. A
 * name in another script than Latin moves into the description. All styles are written, as are
 * `content` parameters and Swagger's `collectionFormat`. A `querystring` parameter is one argument,
 * and is written as a body would be. `allowReserved` is ignored, since values are always encoded.
 * `toolcall_reason` reaches the server only if the operation declares it.
 *
 * An empty path value, `.` or `..` is refused. So is a line break in a header, and a key of an
 * exploded object that names another parameter. A cookie in `headers`, or a query parameter in
 * `baseUrl`, wins over the model's.
 *
 * **Bodies.** The first of these that the operation takes decides what the argument `body` is:
 *
 * - For JSON, it is any value that fits the schema.
 * - For a URL-encoded form, it is an object. `encoding` styles apply, and a nested object is
 *   otherwise JSON.
 * - For multipart, it is an object in which a binary field takes a file. From 3.1 on, so does a
 *   field of no type. Unnamed parts, as with `prefixEncoding`, are not supported.
 * - For text, XML or YAML, it is a string.
 * - For anything else, it is a file.
 *
 * A file is its text, or `{ content, encoding?: 'text' | 'base64', filename?, mediaType? }`.
 *
 * **Schemas.** Circular references stay references. Read-only fields, examples and extensions are
 * dropped. A `default` moves into the description and is not sent. A `oneOf` accepts a value that
 * fits several branches. Before 3.1, the rules beside a `$ref` are ignored. A pattern in another
 * language's dialect moves into the description and is left to the server, and `\w` and `\d` take
 * every script. A type such as `int` or `String` is read as it was meant. Any other malformed
 * keyword is left to the server, and `checkTools` lists it. An integer of over 15 digits may be
 * given as a string, and is sent exactly, as a number. The model is told so for an `int64`. As a
 * number, one over 2^53 is refused if it may have been rounded.
 *
 * **Results.**
 *
 * - For JSON or text, `origin` is the parsed value or the text. With no body, the model reads the
 *   status line, such as `HTTP 204 No Content`.
 * - For binary data, `origin` is a `Buffer`, or a `Uint8Array` where the runtime has none. PNG,
 *   JPEG, GIF and WebP are attached as images.
 * - A status outside 2xx is `http_error`, with up to 2,000 characters of the body. `origin` is
 *   `{ status, headers, body }`.
 * - A response over `maxResponseBytes` is `too_large`, and a call over `timeoutMs` is `timeout`.
 * - A refused connection is `execution_failed`. So is a dropped one if the method is idempotent.
 *   Otherwise that is `connection_lost`.
 * - Up to five redirects are followed within the origin. One to another origin is an error result.
 *
 * `returnsJsonSchema` shows the JSON schema of an operation's successes, or is `undefined` for a
 * broken response. It is never enforced. It is converted when first read, so the tools keep the
 * parsed document in memory.
 */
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
      interceptors: [Timeout(api.settings.timeoutMs), OFFER_LONG_INTEGERS],
      run(given, context) {
        const { args, error } = withExactIntegers(given, tool.paramsJsonSchema, BigInt);
        return error ? Promise.resolve(toolReturn({ error })) : run(args, context);
      },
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
