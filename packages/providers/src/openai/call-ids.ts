import { Digest } from '../shared/digest';
import type { Exchange } from '../shared/turns';

/** The id, if a history would replace it to suit other providers. Its own server wants it back. */
export function oddId(id: unknown): string | undefined {
  return typeof id === 'string' && id !== '' && !/^[\w-]{1,40}$/.test(id) ? id : undefined;
}

/** Gives each exchange of one request the ids that its server gave, each at most once. */
export function idRestorer({ needsShortIds = false } = {}) {
  const taken = new Set<string>();

  const claim = (usual: string, own = usual): string => {
    let id = own;
    // Kimi reads its ids, as in `functions.search:0`, so a repeated one keeps that form.
    while (taken.has(id) && /:\d{1,9}$/.test(id)) id = id.replace(/\d+$/, (n) => `${+n + 1}`);
    if (taken.has(id)) id = usual;
    while (needsShortIds && (taken.has(id) || !/^[a-z\d]{9}$/i.test(id))) {
      id = new Digest().add(id).hex(9);
    }
    taken.add(id);
    return id;
  };

  return (exchange: Exchange, own: readonly (string | undefined)[] = []): Exchange => {
    const calls = exchange.calls.map((call, at) => ({ ...call, id: claim(call.id, own[at]) }));
    const results = exchange.results.map((result, at) => ({ ...result, callId: calls[at]?.id }));
    return { ...exchange, calls, results };
  };
}
