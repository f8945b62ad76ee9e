import { types } from 'node:util';
import type { ToolContext } from '../call/context';
import type { InterceptorSource, ToolInterceptor } from '../call/interceptor';
import { REASON_FIELD } from '../call/reason';
import { ToolDefinitionError } from '../errors';
import type { Positions } from '../prompt/positions';
import type { PromptContext } from '../prompt/prompt';
import { SchemaFault } from '../schema/json-schema';
import { type Params, readParams } from '../schema/params';
import { fieldNames } from '../schema/root';
import { bindRun } from './bind-run';
import { checkName } from './names';
import { invalidOption, type ToolOptions } from './options';
import { buildInterceptor, type Resolve } from './resolve';

/** The tools of one instance share this object, so that its text is added once. */
export interface PromptSource {
  positions: Positions;
  format(context: PromptContext): unknown;
}

/** A tool as it was declared, by any means, before its parts are checked against each other. */
export interface Declaration {
  /** For messages, such as `Orders.find`. */
  owner: string;
  options: Partial<ToolOptions>;
  method: (...args: unknown[]) => unknown;
  /** What `method` is called on. */
  instance: object | undefined;
  /** Undefined for no context, and empty for a context after the arguments. */
  contextIndexes: number[] | undefined;
  interceptors: readonly InterceptorSource[];
  prompt: PromptSource | undefined;
  formatOutput?: ((value: unknown, toolName: string) => unknown) | undefined;
  isImported?: boolean;
}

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
  /** `instance` replaces the declared one, for a class that is built afresh for each call. */
  run(value: unknown, context: ToolContext, instance?: object): unknown;
}

export function toDefinition(declaration: Declaration, resolve: Resolve): ToolDefinition {
  const { owner, options, prompt, formatOutput, isImported = false } = declaration;
  const { name, description } = options;
  checkName(name, owner);
  if (typeof description !== 'string') {
    throw invalidOption(owner, 'a tool needs a description. Say what it does and when to use it');
  }
  const params = loadParams(options.params, owner);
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
    isAsync: types.isAsyncFunction(declaration.method),
    isImported,
    run: bindRun(declaration, params),
  };
}

function loadParams(params: unknown, owner: string): Params {
  try {
    return readParams(params);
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

/** Pairs `formatToPrompt` with its positions. Neither is of use without the other. */
export function promptSourceOf(
  owner: string,
  positions: Positions | undefined,
  format: PromptSource['format'] | undefined,
  positionSyntax: string,
): PromptSource | undefined {
  if (positions && format) return { positions, format };
  if (format) {
    throw new ToolDefinitionError(
      'prompt_without_position',
      `${owner}: formatToPrompt needs a place for its text, and none is given. ` +
        `Add ${positionSyntax}, or remove formatToPrompt.`,
    );
  }
  if (positions) {
    throw new ToolDefinitionError(
      'position_without_prompt',
      `${owner}: a prompt position needs text to put there, and there is no formatToPrompt. ` +
        `Add formatToPrompt(ctx), or remove ${positionSyntax}.`,
    );
  }
  return undefined;
}
