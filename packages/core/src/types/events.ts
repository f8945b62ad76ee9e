import type { Listenable } from '../support/emitter';
import type { ToolErrorCode, ToolReturn } from './tool-return';

/** One outcome of one call. */
export interface AuditEvent<Deps = unknown> {
  toolName: string;
  callId: string | undefined;
  /** A JSON copy of those that ran. If the tool did not run, they are `meta.arguments`. */
  arguments: unknown;
  reason?: string;
  outcome: 'ok' | ToolErrorCode;
  durationMs: number;
  deps: Deps;
  conversationId?: string;
  /** Who approved or denied the call. */
  decidedBy?: string;
}

export type ToolChange = 'register' | 'unregister' | 'enable' | 'disable' | 'thinkAugment';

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

export type RegistryEvents<Deps> = AuditListening<Deps> & Listenable<ToolEvents>;
