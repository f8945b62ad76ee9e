import type { SpanLink } from '../../core/src';
import type { PackedResult } from './results';

/**
 * Every job, letter and catalog carries it as `v`. Whatever else changes, `v`, `id` and `caller`
 * keep their meaning, so that a worker can tell a caller of another version that it will not serve.
 */
export const FORMAT_VERSION = 1;

/** A job that a worker of version 1 would misread, and so must refuse. */
const BINDING_VERSION = 2;

/** A job is written in the oldest version that can say what it means. */
export function versionOf({ only, approvedArguments }: Partial<CallData>): number {
  return only === undefined && approvedArguments === undefined ? FORMAT_VERSION : BINDING_VERSION;
}

/** What a call brings to its worker. */
export interface CallData {
  name: string;
  arguments: unknown;
  callId?: string | undefined;
  reason?: string | undefined;
  deps?: unknown;
  approved?: boolean | undefined;
  canAskApproval?: boolean | undefined;
  depth?: number | undefined;
  span?: SpanLink | undefined;
  conversationId?: string | undefined;
  decidedBy?: string | undefined;
  /** What the worker showed and a person approved. It runs with nothing else. */
  approvedArguments?: unknown;
  /**
   * A question, for which no tool runs: which tools may this caller use, may it make this call,
   * or with which arguments would the call run once approved?
   */
  only?: 'list' | 'admit' | 'hold' | undefined;
}

/** A job's data. `id` names one try at a call: a model's call ids are not unique. */
export interface JobData {
  v: number;
  id: string;
  caller: string;
  call: CallData;
}

export type CancelReason = 'timeout' | 'abort';

export type LetterToCaller =
  | { type: 'value'; id: string; index: number; worker: string; result: PackedResult }
  /** `isLastValue`: a generator returned nothing, so its last value stands as its result. */
  | { type: 'result'; id: string; result: PackedResult; isLastValue?: boolean }
  /** `lost` and `withdrawn` are ids, with spaces between. */
  | { type: 'checked'; hasWorker: boolean; lost: string; withdrawn: string };

export type LetterToWorker =
  | { type: 'next'; id: string; index: number }
  | { type: 'cancel'; id: string; reason: CancelReason };

export function seal(letter: LetterToCaller | LetterToWorker): string {
  return JSON.stringify(Object.assign({ v: FORMAT_VERSION }, letter));
}

export function versionMismatch(queue: string, theirs: unknown): string {
  return (
    `A worker of the queue "${queue}" uses message format ${String(theirs)}, and this process ` +
    `uses ${FORMAT_VERSION}. Run the same version of Toolwright on both sides.`
  );
}
