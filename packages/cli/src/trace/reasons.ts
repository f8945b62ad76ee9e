import type { CallNode, SpanNode, Turn } from '../reports';

/** A held call is stored with an error in place of its result, though nothing has gone wrong. */
export function whyItWaits({ state, result }: CallNode): string | undefined {
  const isHeld = state === 'pending' || state === 'awaited' || state === 'paused';
  return isHeld ? result?.replace(/^Error: /, '') : undefined;
}

export function causeOf({ cause, code }: Pick<Turn, 'cause' | 'code'>): string | undefined {
  return cause !== undefined && code ? `${cause} (${code})` : cause;
}

/** A chain's own error, or else the nearest account of it, titled as what it is. */
export function whyItFailed(
  span: SpanNode,
  { nodes, state, chain, cause }: Turn,
): { title: string; text: string } | undefined {
  if (span.state !== 'failed') return undefined;
  if (span.cause !== undefined) return { title: 'Cause', text: span.cause };
  const above = nodes.slice(0, nodes.indexOf(span));
  const parent = above.findLast(({ depth }) => depth < span.depth);
  if (parent?.kind === 'call' && parent.state === 'failed' && parent.result !== undefined) {
    return { title: 'What its caller was told', text: parent.result };
  }
  const endedTheTurn = state === 'failed' && chain === span.name && cause !== undefined;
  return endedTheTurn ? { title: 'Why the turn failed', text: cause } : undefined;
}
