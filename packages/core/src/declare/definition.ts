import type { ToolContext } from '../call/context';
import type { ToolInterceptor } from '../call/interceptor';
import { REASON_FIELD } from '../call/reason';
import type { PromptSource } from '../prompt/tool-prompts';
import { SchemaFault } from '../schema/json-schema';
import { type Params, readParams } from '../schema/params';
import { fieldNames } from '../schema/root';
import { isAsyncFunction } from '../support/kinds';
import { ToolDefinitionError } from '../types/errors';
import type { ToolReturn } from '../types/tool-return';
import { bindRun, type Run } from './bind-run';
import type { Declaration } from './declaration';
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
  params: Params;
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
  const { owner, options, prompt, formatOutput, isImported = false } = declaration;
  const { name, description } = options;
  checkName(name, owner);
  if (typeof description !== 'string') {
    throw invalidOption(owner, 'a tool needs a description. Say what it does and when to use it');
  }
  const params = loadParams(options.params, owner, isImported);
  if (!isImported) refuseReservedField(params, owner);

  return {
    owner,
    name,
    description,
    version: options.version,
    tags: Object.freeze([...(options.tags ?? [])]),
    thinkAugment: options.thinkAugment,
    idempotent: options.idempotent ?? false,
    params,
    interceptors: declaration.interceptors.map((one) => buildInterceptor(one, resolve, owner)),
    prompt,
    formatOutput,
    isAsync: isAsyncFunction(declaration.method),
    isImported,
    run: bindRun(declaration, params),
  };
}

function loadParams(params: unknown, owner: string, isImported: boolean): Params {
  try {
    return readParams(params, isImported);
  } catch (cause) {
    if (!(cause instanceof SchemaFault)) throw cause;
    const message = `${owner}: params must be expressible as well-formed JSON Schema, but ${cause.message}. Correct the schema.`;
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
