import { setImmediate } from 'node:timers/promises';
import {
  type BoundTool,
  guardKindOf,
  type IntermediateResult,
  remember,
  type ToolFinding,
  type ToolReturn,
  withShownError,
} from '../../core/src';
import type { ToolModule } from './module/load-tools';
import type { CallReport, Finding, ToolSummary } from './reports';

export function summaryOf(tool: BoundTool): ToolSummary {
  const { name, description, version, tags, idempotent, deferred } = tool;
  const { external, endsRun } = tool.definition;
  const guards = tool.hooks.intercept.flatMap((interceptor) => guardKindOf(interceptor) ?? []);
  if (tool.hooks.allowsCaller.length > 0) guards.unshift('Allow');
  return { name, description, version, tags, guards, idempotent, deferred, external, endsRun };
}

/** Says once what several formats have in common. Errors come first. */
export function mergeFindings(findings: readonly ToolFinding[]): Finding[] {
  const merged = new Map<string, Finding>();
  for (const { format, ...rest } of findings) {
    remember(merged, JSON.stringify(rest), () => ({ ...rest, formats: [] })).formats.push(format);
  }
  return [...merged.values()].sort((a, b) => a.severity.localeCompare(b.severity));
}

export interface CallRequest {
  name: string;
  arguments: string;
  approved: boolean;
  /** The `arguments` of the report that the approver saw. */
  approvedArguments: unknown;
  /** What the call shares with earlier ones. */
  intermediate?: IntermediateResult;
  signal: AbortSignal;
  /** The tool waits for the promise, so a slow reader holds it back. */
  onProgress(report: CallReport): Promise<void>;
}

/** Calls a tool as a model would: by JSON text, through validation and every guard. */
export async function callTool(
  { tools, deps }: ToolModule,
  { name, arguments: args, onProgress, ...options }: CallRequest,
): Promise<ToolReturn> {
  // Without a turn of the event loop, a tool that yields for ever would never hear of a cancel.
  const report = (value: ToolReturn) => onProgress(reportOf(value)).then(() => setImmediate());
  return tools.dispatch({ name, arguments: args }, { ...options, deps, onProgress: report });
}

/** Leaves out the raw value, the thrown error, and a message that was reworded for the model. */
export function reportOf(result: ToolReturn): CallReport {
  const { ok, resultForLlm, fullText, data, images, files, error, meta } = result.ok
    ? result
    : withShownError(result);
  return {
    ok,
    resultForLlm,
    fullText,
    data,
    images,
    files,
    error: error && { code: error.code, message: error.message, issues: error.issues },
    repairs: meta.repairs,
    arguments: error?.code === 'approval_required' ? meta.arguments : undefined,
  };
}
