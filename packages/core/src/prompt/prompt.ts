import type { IntermediateResult } from '../types/intermediate';
import type { Content } from '../types/messages';
import type { LoadedTool, Prompt, PromptContext } from '../types/tool';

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
