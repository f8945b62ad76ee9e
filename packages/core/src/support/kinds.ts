/** The built-in kind of a value, such as `Date`. Unlike `instanceof`, it holds across realms. */
export function kindOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice('[object '.length, -1);
}

export function isAsyncFunction(value: unknown): boolean {
  return typeof value === 'function' && kindOf(value).startsWith('Async');
}
