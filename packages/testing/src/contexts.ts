import {
  type CallContext,
  constructPromptContext,
  createIntermediate,
  type Message,
  type PromptContext,
  ToolContext,
} from '../../core/src';

/** A context for calling `run` directly. What is not given is undefined, as in a bare call. */
export function createToolContext<Deps = unknown>(
  given: Pick<
    CallContext,
    'intermediate' | 'neural' | 'currentToolCallId' | 'reason' | 'signal'
  > & {
    deps?: Deps;
  } = {},
): ToolContext<Deps> {
  return new ToolContext<Deps>(given);
}

/** The parts of a prompt context that a test sets. */
export interface PromptContextInit<Deps> extends Partial<
  Omit<PromptContext<Deps>, 'currentInput' | 'additionalInfo'>
> {
  currentInput?: string | Message;
  additionalInfo?: ReadonlyMap<string, unknown> | Record<string, unknown>;
}

/** A context for calling `formatToPrompt` directly. What is not given is empty. */
export function createPromptContext<Deps = unknown>(
  given: PromptContextInit<Deps> = {},
): PromptContext<Deps> {
  const { currentInput = '', additionalInfo = {}, tools = [], deps, locale } = given;
  const empty = createIntermediate({ input: currentInput });
  return {
    ...constructPromptContext(empty, tools, deps as Deps, locale),
    conversation: given.conversation ?? [],
    intermediateMsgs: given.intermediateMsgs ?? [],
    additionalInfo:
      Symbol.iterator in additionalInfo
        ? (additionalInfo as ReadonlyMap<string, unknown>)
        : new Map(Object.entries(additionalInfo)),
  };
}
