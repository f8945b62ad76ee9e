import { keysOfPointer } from '../schema/json-schema';
import { kindOf } from '../support/kinds';
import { getOwn } from '../support/objects';
import type { ToolIssue } from '../types/tool-return';

/** `returns` is checked on a result's JSON, where a NaN is a string. Its author must hear of the NaN. */
export function asReturned(issue: ToolIssue, origin: unknown): ToolIssue {
  if (issue.received !== 'a string') return issue;
  const value = keysOfPointer(issue.path).reduce((part, key) => getOwn(Object(part), key), origin);
  if (typeof value === 'number' && !Number.isFinite(value))
    return { ...issue, received: `${value}` };
  const kind = kindOf(value);
  return kind === 'BigInt' || kind === 'Date' ? { ...issue, received: `a ${kind}` } : issue;
}
