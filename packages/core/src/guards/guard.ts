import type { ToolInterceptor } from '../call/interceptor';
import { Intercept } from '../declare/decorators';
import { GUARD_KIND } from '../declare/notes';
import { invalidOption } from '../declare/options';
import type { ClassOrMethodDecorator } from '../declare/site';
import { preview } from '../support/text';

/** Both a decorator and an interceptor, so the same guard fits a registry or an imported tool. */
export type Guard = ClassOrMethodDecorator & ToolInterceptor;

/** A subclass's guard takes the place of its parent's of the same `kind`. */
export function guard(kind: string | undefined, hooks: ToolInterceptor): Guard {
  const marked = { ...hooks, [GUARD_KIND]: kind };
  return Object.assign(Intercept(marked), marked);
}

export function guardKindOf(interceptor: ToolInterceptor): string | undefined {
  return (interceptor as { [GUARD_KIND]?: string })[GUARD_KIND];
}

export function checkFunction(label: string, value: unknown, takes: string): void {
  if (typeof value !== 'function') throw invalidOption(label, `pass a function of ${takes}`);
}

export function checkRange(label: string, value: unknown, min: number, max = Infinity): void {
  const isWhole = Number.isInteger(value) || value === Infinity;
  if (isWhole && (value as number) >= min && (value as number) <= max) return;
  const range = max === Infinity ? `of ${min} or more` : `from ${min} to ${max}`;
  const got = typeof value === 'number' ? value : preview(value);
  throw invalidOption(label, `got ${got}. Pass a whole number ${range}`);
}
