import {
  type BoundTool,
  isRecord,
  preview,
  type ToolChoice,
  type ToolFilter,
  toPredicate,
  wordsIn,
} from '../../../core/src';
import { FINAL_ANSWER } from './final-answer';

/** How one step narrows a run's tools. */
export interface StepChoice {
  tools?: ToolFilter | undefined;
  toolChoice?: ToolChoice | undefined;
}

export function isToolChoice(value: unknown): value is ToolChoice {
  if (isRecord(value)) return typeof value.name === 'string';
  return value === 'auto' || value === 'required' || value === 'none';
}

/** The names that a step asks for in so many words, which a deferred tool need not be found for. */
export function namesIn({ tools, toolChoice }: StepChoice): string[] {
  const words = tools === undefined ? [] : (wordsIn(tools) ?? []);
  return typeof toolChoice === 'object' ? [...words, toolChoice.name] : [...words];
}

/** The tools that a step shows, and those among them that it lets run. */
export function narrow(
  all: readonly BoundTool[],
  { tools: filter, toolChoice = 'auto' }: StepChoice,
  needsAnswer: boolean,
): { shown: readonly BoundTool[]; callable: readonly BoundTool[] } {
  const passes = filter === undefined ? () => true : toPredicate(filter);
  const shown = all.filter((tool) => (needsAnswer && tool.name === FINAL_ANSWER) || passes(tool));
  if (toolChoice === 'auto') return { shown, callable: shown };
  if (toolChoice === 'none') return { shown, callable: [] };
  const callable =
    toolChoice === 'required' ? shown : shown.filter(({ name }) => name === toolChoice.name);
  if (callable.length > 0) return { shown, callable };
  const offered = shown.map(({ name }) => name).join(', ') || 'no tool';
  throw new TypeError(
    `prepareStep gave the toolChoice ${preview(toolChoice)}, but the step offers ${offered}.`,
  );
}
