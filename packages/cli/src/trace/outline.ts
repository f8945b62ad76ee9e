import type { SentEntry, SentPiece, Think } from '../../../agent/src';
import type { Reduction, RequestRow } from '../reports';

/** A request's entries, from those of the same chain's request before it. */
export function entriesAfter(previous: SentEntry[], { sent }: Think): SentEntry[] {
  return (JSON.parse(sent) as SentPiece[]).flatMap((piece) =>
    'from' in piece ? previous.slice(piece.from, piece.from + piece.count) : [piece],
  );
}

export function reductionOf(entry: SentEntry): Reduction | undefined {
  if ('unlisted' in entry) return undefined;
  return 'message' in entry ? entry.reduced : entry[4];
}

export function requestRows(thinks: readonly Think[]): RequestRow[] {
  const latest = new Map<string, SentEntry[]>();
  return thinks.map((think) => {
    const { sent, callerId, callId, replyId, ended, ...row } = think;
    if (think.maxContextChars === undefined) return row;
    const entries = entriesAfter(latest.get(think.spanId) ?? [], think);
    latest.set(think.spanId, entries);
    const reductions = [...new Set(entries.flatMap((entry) => reductionOf(entry) ?? []))];
    return reductions.length > 0 ? { ...row, reductions } : row;
  });
}
