import type { IntermediateResult } from '../intermediate';
import type { Content, Message } from '../messages';
import type { LoadedTool } from '../registry/loaded-tool';

/** What a prompt is rendered from. Read it, and change nothing. */
export interface PromptContext<Deps = unknown> {
  readonly currentInput: Message;
  readonly conversation: readonly Message[];
  readonly intermediateMsgs: readonly Message[];
  /** The tools offered in this request. */
  readonly tools: readonly LoadedTool[];
  readonly additionalInfo: ReadonlyMap<string, unknown>;
  readonly deps: Deps;
  readonly locale: string | undefined;
}

export interface Prompt {
  render(context: PromptContext): Content;
}

export function isPrompt(value: unknown): value is Prompt {
  return typeof (value as Partial<Prompt> | null | undefined)?.render === 'function';
}

export function constructPromptContext<Deps>(
  { context, additionalInfo }: Pick<IntermediateResult, 'context' | 'additionalInfo'>,
  tools: readonly LoadedTool[],
  deps: Deps,
  locale: string | undefined,
): PromptContext<Deps> {
  const { currentInput, conversation, intermediateMsgs } = context;
  return { currentInput, conversation, intermediateMsgs, tools, additionalInfo, deps, locale };
}

/** Joins the pieces of one position with blank lines. It stays a string unless one has parts. */
export function joinContent(first: Content | undefined, second: Content | undefined) {
  if (!first?.length) return second?.length ? second : undefined;
  if (!second?.length) return first;
  if (typeof first === 'string' && typeof second === 'string') return `${first}\n\n${second}`;
  return [first, second].flatMap((piece) =>
    typeof piece === 'string' ? [{ type: 'text' as const, text: piece }] : piece,
  );
}
