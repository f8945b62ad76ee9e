import { snapshot } from '../arguments/snapshot';
import type { AuditEvent } from '../types/events';
import type { CallContext } from '../types/tool';
import type { ToolReturn } from '../types/tool-return';
import type { CallSettings } from './target';

/** What is noted on the way, and only if someone listens. */
export interface AuditNotes {
  startedAt?: number | undefined;
  ranWith?: unknown;
}

export function isAudited({ auditEvents }: CallSettings): boolean {
  return auditEvents.hasListened && auditEvents.isHeard('audit');
}

export function audit(
  settings: CallSettings,
  { meta, error }: ToolReturn,
  { deps, conversationId, decidedBy }: CallContext,
  notes?: AuditNotes,
): void {
  if (!isAudited(settings)) return;
  const event: AuditEvent = {
    toolName: meta.toolName,
    callId: meta.callId,
    arguments: notes?.ranWith ?? snapshot(meta.arguments),
    ...(meta.reason !== undefined && { reason: meta.reason }),
    outcome: error?.code ?? 'ok',
    durationMs: notes?.startedAt === undefined ? 0 : performance.now() - notes.startedAt,
    deps,
    ...(conversationId !== undefined && { conversationId }),
    ...(decidedBy !== undefined && { decidedBy }),
  };
  settings.auditEvents.emit('audit', event);
}
