import type { Listenable } from '../support/emitter';
import type { ToolErrorCode, ToolReturn } from './tool-return';

/**
 * One outcome of one call.
 *
 * Unknown, forbidden and invalid calls have one too, as do a reviewer's denial, sub-chains and the
 * runtime's own tools. A call that waits for approval has two outcomes: `approval_required`, and
 * the one that follows the decision.
 */
export interface AuditEvent<Deps = unknown> {
  toolName: string;
  callId: string | undefined;
  /**
   * A JSON copy of what the tool got, defaults and transforms included. If it did not run, they are
   * `meta.arguments`.
   */
  arguments: unknown;
  reason?: string;
  /** `'ok'`, or the error's code. */
  outcome: 'ok' | ToolErrorCode;
  /** From the call's arrival to its outcome. */
  durationMs: number;
  /** The caller's own value. Pick from it what your log should keep. */
  deps: Deps;
  /** From a brain, or from the call's options. */
  conversationId?: string;
  /** The `by` of the decision that approved or denied the call, or the call's option. */
  decidedBy?: string;
}

/** What caused a registry's `change` event. */
export type ToolChange = 'register' | 'unregister' | 'enable' | 'disable' | 'thinkAugment';

/**
 * A registry's events, with the payload of each. A listener that fails is logged and stops nothing.
 */
export interface ToolEvents {
  /** A call has arrived. `arguments` are as they came. */
  call: [call: { toolName: string; callId: string | undefined; arguments: unknown }];
  /** A generator has yielded. */
  progress: [result: ToolReturn];
  /** A call has ended, however it went. */
  result: [result: ToolReturn];
  /** Comes once for each outcome of a call, through any door. */
  audit: [event: AuditEvent];
  /** What the registry offers has changed. */
  change: [change: { type: ToolChange; names: string[] }];
}

/** A listener of `audit` gets the registry's own type of `deps`. */
type AuditListening<Deps> = Record<
  keyof Listenable<ToolEvents>,
  <Caller = Deps>(
    name: 'audit',
    listener: (event: AuditEvent<Caller>) => unknown,
  ) => RegistryEvents<Deps>
>;

/** The `on`, `once` and `off` of a registry, for the events in `ToolEvents`. */
export type RegistryEvents<Deps> = AuditListening<Deps> & Listenable<ToolEvents>;
