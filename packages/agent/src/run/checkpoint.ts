import {
  canonicalJson,
  cloneJson,
  isRecord,
  type Logger,
  type Message,
  preview,
  randomHex,
  warnOfUnknownOptions,
} from '../../../core/src';

export const CHECKPOINT_VERSION = 1;

export interface PendingCall {
  callId: string;
  toolName: string;
  arguments: unknown;
  reason?: string;
}

/** By call id. A call that has no decision stays pending. */
export type Decisions = Record<
  string,
  {
    approved: boolean;
    /** Tells the model why a call was denied. */
    message?: string;
    /** Who decided. It is the `decidedBy` of the call's `audit` event. */
    by?: string;
  }
>;

/** Where one chain or container stood. Each kind adds its own fields. */
export interface SavedRun {
  kind: string;
  name: string;
  spanId: string;
}

/** A paused run, as JSON. It holds the conversation and the tools' results, but never `deps`. */
export interface Checkpoint {
  version: number;
  id: string;
  pending: PendingCall[];
  /** @internal */
  input: Message;
  /** @internal */
  conversation: Message[];
  /** @internal */
  additionalInfo: [string, unknown][];
  /** @internal */
  locale?: string | undefined;
  /** @internal */
  run: SavedRun;
}

/** `resume` was refused, and nothing has run or changed. */
export class ResumeError extends Error {
  override readonly name = 'ResumeError';

  constructor(
    readonly code: 'nothing_pending' | 'invalid_decision' | 'invalid_checkpoint',
    message: string,
  ) {
    super(message);
  }
}

export function misplaced(saved: SavedRun | undefined, problem: string): ResumeError {
  const held = `The checkpoint holds ${saved?.kind} "${saved?.name}", but ${problem}.`;
  return new ResumeError('invalid_checkpoint', `${held} Resume it on the chains that made it.`);
}

export function createCheckpoint(
  parts: Omit<Checkpoint, 'version' | 'id' | 'additionalInfo'>,
  additionalInfo: Map<string, unknown>,
): Checkpoint {
  const { input, conversation, ...state } = parts;
  const json = JSON.stringify({
    version: CHECKPOINT_VERSION,
    id: randomHex(8),
    ...state,
    additionalInfo: [...additionalInfo].filter(([, value]) => isJson(value)),
  });
  // Large results in the traces could together be more than one string can hold.
  return { ...(JSON.parse(json) as Checkpoint), ...cloneJson({ input, conversation }) };
}

/** A Map or a client would come back as something else, which is worse than not coming back. */
export function isJson(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) {
    return (
      !['function', 'symbol', 'bigint'].includes(typeof value) && (depth > 0 || value !== undefined)
    );
  }
  const prototype = Object.getPrototypeOf(value) as object | null;
  const isPlain = Array.isArray(value) || !prototype || !Object.getPrototypeOf(prototype);
  return isPlain && depth < 64 && Object.values(value).every((child) => isJson(child, depth + 1));
}

/** Checks a checkpoint and the decisions on it, and gives a copy that the run may change. */
export function openCheckpoint(
  checkpoint: Checkpoint,
  decisions: Decisions,
  logger?: Logger,
): Checkpoint {
  const { version, pending, run, input } = Object(checkpoint) as Partial<Checkpoint>;
  if (typeof version === 'number' && version > CHECKPOINT_VERSION) {
    const message = `This checkpoint has format version ${version}, and this release reads up to ${CHECKPOINT_VERSION}. Upgrade toolwright.`;
    throw new ResumeError('invalid_checkpoint', message);
  }
  if (version !== CHECKPOINT_VERSION || !Array.isArray(pending) || !run || !input) {
    const message = `resume takes the checkpoint of a paused result, but got ${preview(checkpoint)}.`;
    throw new ResumeError('invalid_checkpoint', message);
  }
  checkDecisions(decisions, pending, logger);
  return cloneJson(checkpoint);
}

function checkDecisions(decisions: Decisions, pending: PendingCall[], logger?: Logger): void {
  const refuse = (problem: string) => {
    const ids = pending.map(({ callId }) => callId).join(', ');
    return new ResumeError('invalid_decision', `${problem} The pending calls are ${ids}.`);
  };
  if (!isRecord(decisions)) throw refuse('resume needs decisions: { [callId]: { approved } }.');
  for (const [callId, decision] of Object.entries(decisions)) {
    const call = pending.find((one) => one.callId === callId);
    if (call === undefined) {
      throw refuse(`The call ${preview(callId)} is not waiting for a decision.`);
    }
    if (typeof decision?.approved !== 'boolean') {
      throw refuse(`The decision on ${callId} must be { approved: true } or { approved: false }.`);
    }
    const { arguments: edited = call.arguments } = decision as { arguments?: unknown };
    if (decision.approved && canonicalJson(edited) !== canonicalJson(call.arguments)) {
      throw refuse(
        `The decision on ${callId} has other arguments than its call. Deny it, and say what to ask for.`,
      );
    }
    const known = ['approved', 'message', 'by'];
    warnOfUnknownOptions(`The decision on ${callId}`, decision, known, logger);
  }
}
