import { cloneJson, type Message, preview, randomHex, type WebSource } from '../../../core/src';
import type { Spent } from './budget';
import type { PendingCall } from './decisions';
import { ResumeError } from './resume-error';

export const CHECKPOINT_VERSION = 1;

/** Where one chain or container stood. Each kind adds its own fields. */
export interface SavedRun {
  kind: string;
  name: string;
  spanId: string;
  /** Of its own budget, if it has one. */
  spent?: Spent | undefined;
}

/**
 * A paused run, as JSON. It holds the conversation and the tools' results, but never `deps`. Of
 * `additionalInfo`, it holds only the values that are plain JSON.
 */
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
  sources?: WebSource[] | undefined;
  /** @internal */
  run: SavedRun;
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

/** Checks a checkpoint, and gives a copy that the run may change. */
export function openCheckpoint<Stored extends Checkpoint>(checkpoint: Stored): Stored {
  const { version, pending, run, input } = Object(checkpoint) as Partial<Checkpoint>;
  if (typeof version === 'number' && version > CHECKPOINT_VERSION) {
    const message = `This checkpoint has format version ${version}, and this release reads up to ${CHECKPOINT_VERSION}. Upgrade toolwright.`;
    throw new ResumeError('invalid_checkpoint', message);
  }
  if (version !== CHECKPOINT_VERSION || !Array.isArray(pending) || !run || !input) {
    const message = `resume takes the checkpoint of a paused result, but got ${preview(checkpoint)}.`;
    throw new ResumeError('invalid_checkpoint', message);
  }
  return cloneJson(checkpoint);
}
