/**
 * From 5.1 on, Claude refuses a forced choice of tool, and ties its thinking to all that came before.
 * A name that gives no version, such as a gateway's, is neither earlier nor later.
 */
export function generationOf(model: string): 'earlier' | 'later' | undefined {
  const [, major, minor = 0] = /claude-(?:[a-z]+-)?(\d+)(?:[-.](\d)(?!\d))?/.exec(model) ?? [];
  if (major === undefined) return undefined;
  return Number(`${major}.${minor}`) < 5.1 ? 'earlier' : 'later';
}
