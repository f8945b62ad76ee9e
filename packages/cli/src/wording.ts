// The page bundles this file too, so it uses nothing of Node's.
import type { NodeState } from './reports';

export const STATE_LABELS: Record<NodeState, string> = {
  succeeded: 'succeeded',
  failed: 'failed',
  interrupted: 'interrupted',
  pending: 'needs approval',
  paused: 'paused',
  denied: 'denied',
  unknown: 'unfinished',
};

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en-US')} ${noun}${amount === 1 ? '' : 's'}`;
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  return ms < 3_600_000 ? `${(ms / 60_000).toFixed(1)} min` : `${(ms / 3_600_000).toFixed(1)} h`;
}
