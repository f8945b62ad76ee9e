import type { WebSource } from '../../../core/src';

/** A reply's sources from what the vendor lists. Whatever has no web address is left out. */
export function webSources(
  found: readonly { url?: unknown; title?: unknown }[],
): WebSource[] | undefined {
  const byUrl = new Map<string, WebSource>();
  for (const { url, title } of found) {
    if (typeof url !== 'string' || !/^https?:\/\//i.test(url) || byUrl.get(url)?.title) continue;
    byUrl.set(url, typeof title === 'string' && title ? { url, title } : { url });
  }
  return byUrl.size > 0 ? [...byUrl.values()] : undefined;
}
