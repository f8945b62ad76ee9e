import { failure, type ToolFailure } from '../call/tool-return';
import { lazy } from '../support/lazy';
import { preview } from '../support/text';

/** A call as a model makes it. */
export interface ToolCallRequest {
  id?: string | undefined;
  name: string;
  /** JSON text, or a parsed value. */
  arguments?: unknown;
}

const MAX_SUGGESTIONS = 5;

const loadLevenshtein = lazy(
  () => require('fastest-levenshtein') as typeof import('fastest-levenshtein'),
);

export function unknownTool(request: ToolCallRequest, available: readonly string[]): ToolFailure {
  const { id, name, arguments: args } = Object(request) as Partial<ToolCallRequest>;
  const toolName = typeof name === 'string' ? name : '';
  const message = `There is no tool named ${preview(name)}.${suggestNames(toolName, available)}`;
  return failure({ code: 'unknown_tool', message }, { toolName, callId: id, arguments: args });
}

/** A sentence that names the nearest of `available`, with a space before it. */
export function suggestNames(name: string, available: readonly string[]): string {
  if (available.length === 0) return '';
  const wanted = letters(name.slice(0, 256));
  const ranked = available
    .map((candidate) => ({ candidate, distance: distanceBetween(wanted, letters(candidate)) }))
    .sort((a, b) => a.distance - b.distance)
    .slice(0, MAX_SUGGESTIONS);
  const near = ranked.filter(({ distance }) => distance <= Math.max(2, wanted.length / 3));
  const list = (names: typeof ranked) => names.map(({ candidate }) => candidate).join(', ');
  if (near.length > 0) return ` Did you mean ${list(near)}?`;
  return available.length <= MAX_SUGGESTIONS
    ? ` The tools are ${list(ranked)}.`
    : ' Use a name from the list of tools.';
}

const letters = (name: string) => name.toLowerCase().replace(/[^a-z\d]/g, '');

/** A name with a prefix added or left off, such as a namespace, counts as near. */
function distanceBetween(a: string, b: string): number {
  const contains = Math.min(a.length, b.length) >= 4 && (a.includes(b) || b.includes(a));
  return Math.min(loadLevenshtein().distance(a, b), contains ? 2 : Infinity);
}
