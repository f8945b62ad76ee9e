import type { Logger } from '../support/logger';
import { abandon, isThenable } from '../support/maybe-async';
import { preview } from '../support/text';
import { ProtocolError } from '../types/errors';
import { type Content, isContent } from '../types/messages';
import type { Positions, PromptFamily, ToolPosition } from '../types/positions';
import type { PlacedPrompt, PromptContext } from '../types/tool';
import { isPrompt, joinContent } from './prompt';

/** The tools of one instance share this object, so that its text is added once. */
export interface PromptSource {
  positions: Positions;
  format(context: PromptContext): unknown;
}

/** What rendering needs to know of a tool. */
export interface PromptWriter {
  readonly name: string;
  readonly owner: string;
  readonly prompt: PromptSource | undefined;
  readonly settings: { readonly logger: Logger };
}

/** The tools' text by position, joined with blank lines in order of registration. */
export type RenderedPrompts<Family extends PromptFamily> = Partial<
  Record<ToolPosition<Family>, Content>
>;

/** Asks one tool for its prompt. A tool that is silent for the family is not asked. */
export function askForPrompt<Family extends PromptFamily>(
  tool: PromptWriter,
  family: Family,
  context: PromptContext,
): PlacedPrompt<Family> | null {
  const source = tool.prompt;
  const position = source?.positions[family];
  if (!source || !position) return null;

  const value = orLog(tool, () => source.format(context));
  if (value === undefined || value === null || value === '') return null;
  if (typeof value === 'string') return { position, prompt: { render: () => value } };
  if (isPrompt(value)) return { position, prompt: value };
  throw broken(tool, 'formatToPrompt must return a string, a Prompt or null', value);
}

/** The tools to ask for prompts: one for each instance, however many tools it has. */
export function promptWriters<Tool extends PromptWriter>(tools: readonly Tool[]): Tool[] {
  const sources = new Set<unknown>([undefined]);
  return tools.filter(({ prompt }) => !sources.has(prompt) && sources.add(prompt));
}

export function renderToolPrompts<Family extends PromptFamily>(
  writers: readonly PromptWriter[],
  family: Family,
  context: PromptContext,
): RenderedPrompts<Family> {
  const rendered: RenderedPrompts<Family> = {};
  for (const tool of writers) {
    const placed = askForPrompt(tool, family, context);
    if (placed === null) continue;
    const content = orLog(tool, () => placed.prompt.render(context)) ?? '';
    if (!isContent(content)) throw broken(tool, 'a Prompt must render text or parts', content);
    if (content.length > 0)
      rendered[placed.position] = joinContent(rendered[placed.position], content);
  }
  return rendered;
}

function orLog(tool: PromptWriter, write: () => unknown): unknown {
  try {
    return write();
  } catch (error) {
    tool.settings.logger.error(`The prompt of ${tool.name} threw, and was left out.`, error);
    return undefined;
  }
}

function broken(tool: PromptWriter, rule: string, value: unknown): ProtocolError {
  abandon(value);
  const got = isThenable(value) ? 'a promise. Do the I/O in run' : preview(value);
  const message = `${tool.owner}: ${rule}, but it gave ${got}.`;
  return new ProtocolError('tool_format_to_prompt', message);
}
