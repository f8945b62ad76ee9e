import type { ToolReturn } from '../../../core/src';
import type { SavedRun } from '../run/checkpoint';
import type { PendingCall } from '../run/decisions';

/** Why a call cannot end in this run. Only the runtime makes one: a tool's result never is one. */
export type Suspension = { callId: string } &
  /** It waits for an approval, or for an external tool's result. */
  (
    | { kind: 'decision'; pending: PendingCall }
    | { kind: 'sub_chain'; pending: PendingCall[]; saved: SavedRun }
    /** A sub-chain that waits its turn behind a paused one. */
    | { kind: 'queued' }
  );

/** What became of a call. With a suspension, the result only keeps its place. */
export interface CallOutcome {
  result: ToolReturn;
  suspension?: Suspension | undefined;
  /** Its audit is seen to elsewhere, as by the registry that ran it. */
  isAudited?: boolean;
}

/** A suspension as a checkpoint holds it. */
export interface SavedSuspension {
  callId: string;
  pending: PendingCall[];
  subChain?: SavedRun | undefined;
}

export function saveSuspension(suspension: Suspension): SavedSuspension {
  const { callId } = suspension;
  switch (suspension.kind) {
    case 'decision':
      return { callId, pending: [suspension.pending] };
    case 'sub_chain':
      return { callId, pending: suspension.pending, subChain: suspension.saved };
    case 'queued':
      return { callId, pending: [] };
  }
}

export function restoreSuspension({ callId, pending, subChain }: SavedSuspension): Suspension {
  if (subChain) return { kind: 'sub_chain', callId, pending, saved: subChain };
  const [own] = pending;
  return own ? { kind: 'decision', callId, pending: own } : { kind: 'queued', callId };
}
