import type { ToolContext } from '../call/context';
import type { ToolInterceptor } from '../call/interceptor';
import { REASON_FIELD } from '../call/reason';
import type { PromptSource } from '../prompt/tool-prompts';
import { SchemaFault } from '../schema/json-schema';
import { type Params, readParams } from '../schema/params';
import { Returns } from '../schema/returns';
import { fieldNames } from '../schema/root';
import { isAsyncFunction } from '../support/kinds';
import { lazy } from '../support/lazy';
import { ToolDefinitionError } from '../types/errors';
import type { JsonSchema } from '../types/json-schema';
import type { Retention } from '../types/tool';
import type { ToolReturn } from '../types/tool-return';
import { bindRun, type Run } from './bind-run';
import type { Declaration } from './declaration';
import { refuseToRun } from './external';
import { checkName } from './names';
import { invalidOption } from './options';
import { buildInterceptor, type Resolve } from './resolve';

/** A checked tool. It never changes and belongs to no registry, so any number can load it. */
export interface ToolDefinition {
  owner: string;
  name: string;
  description: string;
  version: string | undefined;
  tags: readonly string[];
  thinkAugment: boolean | undefined;
  idempotent: boolean;
  endsRun: boolean;
  external: boolean;
  retain: Retention | undefined;
  params: Params;
  returns: Returns | undefined;
  /** That of `returns`, or what another system says of its results, which nothing checks. */
  returnsJsonSchema: () => JsonSchema | undefined;
  /** That of `returns`, unless the tool may succeed with no `data`. Only this can be promised. */
  dataSchema: JsonSchema | undefined;
  interceptors: readonly ToolInterceptor[];
  prompt: PromptSource | undefined;
  formatOutput: Declaration['formatOutput'];
  isAsync: boolean;
  isImported: boolean;
  run: Run;
  /** Has the process that finishes this tool's arguments hold a call, and say what would run. */
  holdFarSide?: ((value: unknown, context: ToolContext) => Promise<ToolReturn>) | undefined;
}

export function toDefinition(declaration: Declaration, resolve: Resolve): ToolDefinition {
  const {
    owner,
    options,
    prompt,
    formatOutput,
    uncheckedReturns,
    isImported = false,
  } = declaration;
  const { name, description, endsRun = false, external = false, retain } = options;
  checkName(name, owner);
  if (typeof description !== 'string') {
    throw invalidOption(owner, 'a tool needs a description. Say what it does and when to use it');
  }
  const params = loadSchema(owner, 'params', () => readParams(options.params, isImported));
  if (!isImported) refuseReservedField(params, owner);
  const returns =
    options.returns === undefined
      ? undefined
      : loadSchema(owner, 'returns', () => new Returns(options.returns));
  const mayLackData = declaration.mayLackData || formatOutput || returns?.allowsNothing;

  return {
    owner,
    name,
    description,
    version: options.version,
    tags: Object.freeze([...(options.tags ?? [])]),
    thinkAugment: options.thinkAugment,
    idempotent: options.idempotent ?? false,
    endsRun,
    external,
    retain,
    params,
    returns,
    returnsJsonSchema: lazy(() => returns?.jsonSchema ?? shownSchema(uncheckedReturns)),
    dataSchema: mayLackData ? undefined : returns?.jsonSchema,
    interceptors: declaration.interceptors.map((one) => buildInterceptor(one, resolve, owner)),
    prompt,
    formatOutput,
    isAsync: !external && isAsyncFunction(declaration.method),
    isImported,
    run: external ? () => refuseToRun(name) : bindRun(declaration, params),
  };
}

/** A schema that is only shown is not worth losing the tool for. */
function shownSchema(source: Declaration['uncheckedReturns']): JsonSchema | undefined {
  try {
    const schema = typeof source === 'function' ? (source as () => object | undefined)() : source;
    return schema && new Returns(schema).jsonSchema;
  } catch (error) {
    if (error instanceof SchemaFault) return undefined;
    throw error;
  }
}

function loadSchema<Read>(owner: string, option: string, read: () => Read): Read {
  try {
    return read();
  } catch (cause) {
    if (!(cause instanceof SchemaFault)) throw cause;
    const message = `${owner}: ${option} must be expressible as well-formed JSON Schema, but ${cause.message}. Correct the schema.`;
    throw new ToolDefinitionError('invalid_schema', message, { cause });
  }
}

function refuseReservedField({ shape, root, matcher }: Params, owner: string): void {
  if (shape.kind === 'none' || !fieldNames(root, matcher.definitions).includes(REASON_FIELD))
    return;
  throw new ToolDefinitionError(
    'reserved_param',
    `${owner}: params declares "${REASON_FIELD}", which is reserved for the model's reason for ` +
      `the call. Rename the field, or read the reason from ctx.reason.`,
  );
}
