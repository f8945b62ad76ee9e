import type { RunStream } from '../../../agent/src';
import { newMessageId, randomHex, requireKnownOptions } from '../../../core/src';
import type { Move } from '../shared/moves';
import { type Protocol, respond, type UiResponseOptions } from '../shared/respond';
import { answerMetadata, type Call } from '../shared/shown';
import type { AgUiRun } from './read';
import { type AgUiInterrupt, interruptOf, resultOf, threadWideId } from './words';

/** How a run is sent to an AG-UI client. */
export interface AgUiResponseOptions extends UiResponseOptions {
  /** The `run` that `readAgUiRequest` gave. Without it, the events carry random ids. */
  run?: AgUiRun | undefined;
}

/**
 * Sends a run as AG-UI's events. A resume that is refused gets 400 or 409. A client that
 * disconnects aborts the run, once the approved calls under way have ended.
 *
 * - A call's progress is an activity of type `tool_progress`.
 * - A result is a tool message, whose `metadata.toolwright` is `{ ok, errorCode? }`.
 * - A call to approve is an interrupt. Resolve it with `{ approved, message?, editedArgs? }`, or
 *   cancel it.
 * - An external call is a call with no result. Add a tool message with JSON as its `content`, or
 *   with `error`, and run again.
 * - Text that was taken back is replaced by an activity of type `text_reset`.
 * - The run's `value`, if any, is the `result` of `RUN_FINISHED`.
 */
export async function toAgUiResponse(
  stream: RunStream,
  options: AgUiResponseOptions = {},
): Promise<Response> {
  requireKnownOptions('toAgUiResponse', options, ['run', 'onError']);
  const { run = { threadId: randomHex(8), runId: randomHex(8) } } = options;
  return respond(stream, new AgUiStream(run), options);
}

class AgUiStream implements Protocol {
  readonly opening: object;
  readonly #ids: AgUiRun;
  readonly #answers: Map<string, string>;
  readonly #earlier: Set<string>;
  readonly #interrupts: AgUiInterrupt[] = [];
  readonly #unanswered: string[] = [];
  /** The message that holds the calls of the step under way. */
  #parentMessageId = newMessageId();

  constructor({ threadId, runId, answers, earlierCallIds }: AgUiRun) {
    this.#ids = { threadId, runId };
    this.#answers = new Map(answers);
    this.#earlier = new Set(earlierCallIds);
    this.opening = { type: 'RUN_STARTED', ...this.#ids };
  }

  write(given: Move): object[] {
    const move = this.#renamed(given);
    switch (move.type) {
      case 'step':
        this.#parentMessageId = newMessageId();
        return [];
      case 'text_start':
        return [
          {
            type: 'TEXT_MESSAGE_START',
            messageId: move.id,
            role: 'assistant',
            name: move.chainName,
          },
        ];
      case 'text':
        return [{ type: 'TEXT_MESSAGE_CONTENT', messageId: move.id, delta: move.text }];
      case 'text_end':
        return [{ type: 'TEXT_MESSAGE_END', messageId: move.id }];
      case 'text_void':
        // No event removes a message, but an activity of the same id takes its place.
        return [{ type: 'TEXT_MESSAGE_END', messageId: move.id }, activity(move.id, 'text_reset')];
      case 'call':
        return this.#call(move.call);
      case 'progress':
        return [
          activity(`progress_${move.id}`, 'tool_progress', {
            toolCallId: move.id,
            text: move.text,
          }),
        ];
      case 'result': {
        // Under the id of the page's own answer, it replaces that message.
        const messageId = this.#answers.get(move.id) ?? newMessageId();
        return [{ type: 'TOOL_CALL_RESULT', messageId, ...resultOf(move.id, move.shown) }];
      }
      case 'held': {
        const { call, pending } = move;
        if (pending.kind === 'result') this.#unanswered.push(call.id);
        else this.#interrupts.push(interruptOf(call, pending));
        return this.#call(call, pending.kind && answerMetadata(pending));
      }
      case 'end': {
        const outcome = move.state === 'aborted' ? { type: 'cancelled' } : this.#outcome();
        return [{ type: 'RUN_FINISHED', ...this.#ids, outcome, result: move.value ?? undefined }];
      }
      case 'failure':
        return [{ type: 'RUN_ERROR', message: move.text }];
    }
  }

  #renamed(move: Move): Move {
    const rename = (id: string) => threadWideId(id, this.#earlier);
    if ('call' in move) return { ...move, call: { ...move.call, id: rename(move.call.id) } };
    const isOfCall = move.type === 'progress' || move.type === 'result';
    return isOfCall ? { ...move, id: rename(move.id) } : move;
  }

  /** For a call that the client has already, this replaces the arguments. */
  #call({ id: toolCallId, name: toolCallName, input }: Call, metadata?: object): object[] {
    const parentMessageId = this.#parentMessageId;
    return [
      { type: 'TOOL_CALL_START', toolCallId, toolCallName, parentMessageId, metadata },
      { type: 'TOOL_CALL_ARGS', toolCallId, delta: JSON.stringify(input ?? {}) },
      { type: 'TOOL_CALL_END', toolCallId },
    ];
  }

  #outcome(): object {
    if (this.#interrupts.length > 0) return { type: 'interrupt', interrupts: this.#interrupts };
    if (this.#unanswered.length === 0) return { type: 'success' };
    return { type: 'success', pendingToolCallIds: this.#unanswered };
  }
}

function activity(messageId: string, activityType: string, content = {}): object {
  return { type: 'ACTIVITY_SNAPSHOT', messageId, activityType, content };
}
