// The page bundles this file too, so it uses nothing of Node's.
import type { NodeState, RequestRow, Usage } from './reports';

export const STATE_LABELS: Record<NodeState, string> = {
  succeeded: 'succeeded',
  failed: 'failed',
  interrupted: 'interrupted',
  pending: 'needs approval',
  awaited: 'needs a result',
  paused: 'paused',
  running: 'running',
  denied: 'denied',
  unknown: 'unfinished',
};

export const figure = (amount: number) => amount.toLocaleString('en-US');

export function count(amount: number, noun: string): string {
  return `${figure(amount)} ${noun}${amount === 1 ? '' : 's'}`;
}

export function tokens({ inputTokens, outputTokens, cachedInputTokens }: Usage): string {
  const cached = cachedInputTokens ? ` (${figure(cachedInputTokens)} cached)` : '';
  return `${count(inputTokens, 'token')} in${cached}, ${figure(outputTokens)} out`;
}

/** What `maxContextChars` did to a turn's requests, if anything. */
export function roomMade(requests: readonly RequestRow[]): string | undefined {
  const folded = requests.filter(({ reductions }) => reductions?.includes('fold')).length;
  const cut = requests.filter(({ reductions }) => reductions?.some((one) => one !== 'fold')).length;
  const deeds = Object.entries({ 'cut texts': cut, 'folded earlier work': folded })
    .filter(([, times]) => times > 0)
    .map(([deed, times]) => `${deed} in ${figure(times)}`);
  if (deeds.length === 0) return undefined;
  return `maxContextChars ${deeds.join(' and ')} of ${count(requests.length, 'request')}`;
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  return ms < 3_600_000 ? `${(ms / 60_000).toFixed(1)} min` : `${(ms / 3_600_000).toFixed(1)} h`;
}

/** Whether the text holds every word of a search, in any case. */
export function hasWords(text: string, query: string): boolean {
  const lower = text.toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => lower.includes(word));
}
