import { ProtocolError } from '../errors';
import { type Content, isContent } from '../messages';
import type { LoadedTool } from '../registry/loaded-tool';
import { abandon, isThenable } from '../support/maybe-async';
import { preview } from '../support/text';
import type { PromptFamily, ToolPosition } from './positions';
import { isPrompt, joinContent, type Prompt, type PromptContext } from './prompt';

export interface PlacedPrompt<Family extends PromptFamily = PromptFamily> {
  position: ToolPosition<Family>;
  prompt: Prompt;
}

export type RenderedPrompts<Family extends PromptFamily> = Partial<
  Record<ToolPosition<Family>, Content>
>;

/** Asks one tool for its prompt. A tool that is silent for the family is not asked. */
export function askForPrompt<Family extends PromptFamily>(
  tool: LoadedTool,
  family: Family,
  context: PromptContext,
): PlacedPrompt<Family> | null {
  const source = tool.definition.prompt;
  const position = source?.positions[family];
  if (!source || !position) return null;

  const value = orLog(tool, () => source.format(context));
  if (value === undefined || value === null || value === '') return null;
  if (typeof value === 'string') return { position, prompt: { render: () => value } };
  if (isPrompt(value)) return { position, prompt: value };
  throw broken(tool, 'formatToPrompt must return a string, a Prompt or null', value);
}

/** The tools to ask for prompts: one for each instance, however many tools it has. */
export function promptWriters(tools: readonly LoadedTool[]): LoadedTool[] {
  const sources = new Set<unknown>([undefined]);
  return tools.filter(
    ({ definition }) => !sources.has(definition.prompt) && sources.add(definition.prompt),
  );
}

export function renderToolPrompts<Family extends PromptFamily>(
  writers: readonly LoadedTool[],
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

function orLog(tool: LoadedTool, write: () => unknown): unknown {
  try {
    return write();
  } catch (error) {
    tool.host.logger.error(`The prompt of ${tool.name} threw, and was left out.`, error);
    return undefined;
  }
}

function broken(tool: LoadedTool, rule: string, value: unknown): ProtocolError {
  abandon(value);
  const got = isThenable(value) ? 'a promise. Do the I/O in run' : preview(value);
  const message = `${tool.definition.owner}: ${rule}, but it gave ${got}.`;
  return new ProtocolError('tool_format_to_prompt', message);
}
