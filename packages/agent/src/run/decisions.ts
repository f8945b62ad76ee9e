import {
  type BoundTool,
  type CallContext,
  canonicalJson,
  isRecord,
  type Logger,
  preview,
  rehearseEdit,
  rehearseResult,
  warnOfUnknownOptions,
} from '../../../core/src';
import { ResumeError } from './resume-error';

/** A call that a paused run waits on. */
export interface PendingCall {
  /**
   * Stands for this call and its arguments in the whole conversation. It is the call's own id, with
   * a random suffix if the conversation may have shown that id before. Deleting a conversation
   * forgets its ids.
   */
  callId: string;
  toolName: string;
  arguments: unknown;
  reason?: string;
  /** Present when an external tool waits for its `result`. Otherwise the call waits for approval. */
  kind?: 'result';
}

/** What a person, or the application, says to one pending call. */
export interface Decision {
  approved: boolean;
  /** Tells the model why a call was denied. */
  message?: string | undefined;
  /**
   * Replaces the arguments that `pending` showed, as a whole. An invalid edit changes nothing, and
   * the pause stays open. The `prepare` hooks do not change an edit again: if one would take it
   * back, as a cap or a fixed tenant would, the edit is refused. Defaults and a hook's fields are
   * filled in if the edit leaves them out. A hook that converts a field, as from euros to cents or
   * by a prefix, sets no rule for an edit of it, so keep that field's limits in the schema.
   */
  arguments?: unknown;
  /** Answers an external tool. */
  result?: unknown;
  /** Who decided. It is stored with the result, and is the `decidedBy` of the `audit` event. */
  by?: string | undefined;
}

/** By call id. A call that has no decision stays pending. */
export type Decisions = Record<string, Decision>;

const FIELDS = ['approved', 'message', 'arguments', 'result', 'by'];

/** Checks all that needs no tool. In the copy that it gives, `arguments` are always an edit. */
export function readDecisions(given: Decisions, pending: PendingCall[], logger?: Logger) {
  const refuse = (problem: string) => {
    const ids = pending.map(({ callId }) => callId).join(', ');
    return new ResumeError('invalid_decision', `${problem} The pending calls are ${ids}.`);
  };
  if (!isRecord(given)) throw refuse('resume needs decisions: { [callId]: { approved } }.');
  const entries = Object.entries(given).map(([callId, decision]): [string, Decision] => {
    const call = pending.find((one) => one.callId === callId);
    if (call === undefined) {
      throw refuse(`The call ${preview(callId)} is not waiting for a decision.`);
    }
    const label = `The decision on ${callId}`;
    if (typeof decision?.approved !== 'boolean') {
      throw refuse(`${label} must be { approved: true } or { approved: false }.`);
    }
    const stray = decision.approved && misnamedEdit(decision, call);
    if (stray) throw refuse(`${label} has other arguments in "${stray}". Name that "arguments".`);
    warnOfUnknownOptions(label, decision, FIELDS, logger);
    const read = readDecision(decision, call);
    const problem = read.approved && misfit(read, call);
    if (problem) throw refuse(`${label} ${problem}.`);
    return [callId, read];
  });
  return Object.fromEntries(entries) as Decisions;
}

/** Other unknown fields only warn. To ignore this one would run what the reviewer meant to change. */
function misnamedEdit(decision: Decision, call: PendingCall): string | undefined {
  if (decision.arguments !== undefined || call.kind === 'result') return undefined;
  const isEdit = ([name, value]: [string, unknown]) =>
    /^(edited|new|updated)?_?(args|arguments?|input|params)$/i.test(name) &&
    isRecord(value) &&
    !isSame(value, call.arguments);
  return Object.entries(decision).find(isEdit)?.[0];
}

function readDecision(decision: Decision, call: PendingCall): Decision {
  const { approved, message, arguments: args, result } = decision;
  const who = decision.by ?? undefined;
  const by = who === undefined || typeof who === 'string' ? who : preview(who);
  if (!approved) return { approved, message, by };
  return { approved, by, result, arguments: isSame(args, call.arguments) ? undefined : args };
}

function isSame(edit: unknown, shown: unknown): boolean {
  try {
    return canonicalJson(edit) === canonicalJson(shown);
  } catch {
    // It is no JSON, which its validation will say.
    return false;
  }
}

function misfit({ arguments: edit, result }: Decision, { kind, toolName }: PendingCall) {
  if (kind !== 'result') {
    return result !== undefined && `has a result, but ${toolName} waits for approval`;
  }
  if (edit !== undefined) return `has other arguments, but ${toolName} waits for its result`;
  return result === undefined && `needs a result, as ${toolName} is answered from outside`;
}

export function needsTool({ arguments: edit, result }: Decision): boolean {
  return edit !== undefined || result !== undefined;
}

/** Checks an edit or an answer against its tool, and puts an edit in its final form. */
export async function checkWithTool(
  decision: Decision,
  call: PendingCall,
  tool: BoundTool | undefined,
  options: CallContext,
): Promise<void> {
  const refuse = (what: string, problem: string) =>
    new ResumeError(
      'invalid_decision',
      `The ${what} for ${call.toolName} cannot be used: ${problem}. Nothing has changed.`,
    );
  if (decision.result !== undefined) {
    if (tool && !tool.external) throw refuse('result', 'it is no longer an external tool');
    // Without the tool, the call is refused as any other would be.
    const { problem } = tool ? await rehearseResult(tool, decision.result) : {};
    if (problem !== undefined) throw refuse('result', problem);
    return;
  }
  if (!tool) throw refuse('arguments', 'this caller is not offered that tool');
  const edit = await rehearseEdit(
    tool,
    { shown: call.arguments, edit: decision.arguments },
    options,
  );
  if (edit.problem !== undefined) throw refuse('arguments', edit.problem);
  decision.arguments = isSame(edit.json, call.arguments) ? undefined : edit.json;
}
