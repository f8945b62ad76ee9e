import {
  abortScope,
  type Content,
  filesOf,
  isContent,
  type Message,
  preview,
  requireBase64,
  userMessage,
} from '../../../core/src';
import { CallIds } from '../trace/call-ids';
import { denyPending, UNDECIDED } from '../trace/pending';
import { traceOf, withTrace } from '../trace/record';
import { type Checkpoint, createCheckpoint, type SavedRun } from './checkpoint';
import type { Decisions } from './decisions';
import type { Outcome } from './result';
import type { RunScope } from './scope';

/** What a run starts from: text, content parts or a message. */
export type RunInput = Content | Message;

/** A pause, and the checked decisions on it. */
export interface Resuming {
  checkpoint: Checkpoint;
  decisions: Decisions;
}

export interface Start extends Partial<
  Pick<
    RunScope,
    | 'deps'
    | 'locale'
    | 'conversationId'
    | 'emit'
    | 'saveStep'
    | 'watcher'
    | 'sharedTools'
    | 'recallOlder'
    | 'unlessReopened'
  >
> {
  input: Message;
  conversation: readonly Message[];
  signal?: AbortSignal | undefined;
  resuming?: Resuming | undefined;
}

/** A chain or a container. */
interface Root {
  execute(
    input: Message,
    scope: RunScope,
    parent: undefined,
    saved?: SavedRun,
  ): Promise<Outcome & { spanId: string }>;
}

const ROLES: unknown[] = ['system', 'user', 'assistant', 'tool'];

export function toMessage(input: RunInput): Message {
  if (Array.isArray(input)) input.forEach(checkPart);
  const message = isContent(input) ? userMessage(input) : checkMessage(input, 'The input');
  requireBase64('The input', filesOf(message.content));
  return message;
}

function checkPart(part: unknown, index: number): void {
  if (isContent([part])) return;
  throw new TypeError(
    `Part ${index + 1} of the input must be { type: 'text', text }, or { type: 'image' or 'file', ` +
      `mediaType, data } with data as a string in base64, but is ${preview(part)}.`,
  );
}

export function checkMessage(message: Message, label: string): Message {
  const { id, role, content } = Object(message) as Partial<Message>;
  if (typeof id === 'string' && id !== '' && ROLES.includes(role) && isContent(content)) {
    return withTrace(message);
  }
  throw new TypeError(
    `${label} must be a message with an id, a role and content, but is ${preview(message)}. ` +
      `userMessage(text) builds one.`,
  );
}

/** Runs a chain or container as the root of a run. */
export async function startRun(root: Root, start: Start): Promise<Outcome & { spanId: string }> {
  const { input, resuming } = start;
  const conversation = start.conversation.map((message, index) =>
    checkMessage(message, `conversation[${index}]`),
  );
  const scope: RunScope = {
    deps: start.deps,
    locale: start.locale ?? resuming?.checkpoint.locale,
    conversation,
    recallOlder: start.recallOlder,
    rootTrace: traceOf(input),
    conversationId: start.conversationId,
    additionalInfo: new Map(resuming?.checkpoint.additionalInfo),
    callIds: new CallIds([...conversation, input]),
    cancellation: abortScope(start.signal),
    decisions: resuming?.decisions ?? {},
    othersWait: resuming !== undefined && leavesUndecided(resuming),
    unlessReopened: start.unlessReopened ?? ((report) => report()),
    onLapse: [],
    sources: new Map(resuming?.checkpoint.sources?.map((source) => [source.url, source])),
    emit: start.emit,
    saveStep: start.saveStep && failingForGood(start.saveStep),
    watcher: start.watcher,
    sharedTools: start.sharedTools,
    expanded: [],
  };

  try {
    const outcome = await root.execute(input, scope, undefined, resuming?.checkpoint.run);
    const { saved: run, pending = [] } = outcome;
    const trace = traceOf(input);
    if (scope.sources.size > 0) outcome.sources = [...scope.sources.values()];
    if (run) {
      const { sources } = outcome;
      const parts = { pending, input, conversation, locale: scope.locale, sources, run };
      outcome.checkpoint = createCheckpoint(parts, scope.additionalInfo);
    } else if (outcome.state !== 'succeeded') {
      if (trace) denyPending(trace, UNDECIDED);
      for (const lapse of scope.onLapse) scope.unlessReopened(lapse);
    }
    return outcome;
  } finally {
    scope.cancellation.release();
  }
}

function leavesUndecided({ checkpoint, decisions }: Resuming): boolean {
  return checkpoint.pending.some(({ callId }) => !Object.hasOwn(decisions, callId));
}

/** After one failed save, every chain of the run fails at its next, so no planner talks it away. */
function failingForGood(save: (record: Message) => Promise<void>) {
  let failure: { error: unknown } | undefined;
  return async (record: Message) => {
    try {
      await save(record);
    } catch (error) {
      failure ??= { error };
    }
    if (failure) throw failure.error;
  };
}
