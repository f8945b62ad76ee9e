import type { ToolCall, ToolInterceptor } from '../call/interceptor';
import type { Invocation } from '../call/invocation';
import { Intercept } from '../declare/decorators';
import { GUARD_KIND } from '../declare/notes';
import { invalidOption } from '../declare/options';
import type { ClassOrMethodDecorator } from '../declare/site';
import { preview } from '../support/text';

/** Both a decorator and an interceptor, so the same guard fits a registry or an imported tool. */
export type Guard = ClassOrMethodDecorator & ToolInterceptor;

/** The longest delay that a Node.js timer can hold. */
export const MAX_DELAY_MS = 2 ** 31 - 1;

export function guard(kind: string, hooks: ToolInterceptor): Guard {
  const marked = { ...hooks, [GUARD_KIND]: kind };
  return Object.assign(Intercept(marked), marked);
}

export function guardKindOf(interceptor: ToolInterceptor): string | undefined {
  return (interceptor as { [GUARD_KIND]?: string })[GUARD_KIND];
}

export function invocationOf(call: ToolCall): Invocation {
  const { invocation } = call.context;
  if (invocation) return invocation;
  throw new TypeError('A guard needs the context of the call that it guards. Pass that one on.');
}

export function checkRange(label: string, value: unknown, min: number, max = Infinity): void {
  const isWhole = Number.isInteger(value) || value === Infinity;
  if (isWhole && (value as number) >= min && (value as number) <= max) return;
  const range = max === Infinity ? `of ${min} or more` : `from ${min} to ${max}`;
  const got = typeof value === 'number' ? value : preview(value);
  throw invalidOption(label, `got ${got}. Pass a whole number ${range}`);
}
