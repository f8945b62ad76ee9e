import {
  contentOf,
  createIntermediate,
  type IntermediateResult,
  type MessageToolCall,
  newMessageId,
  remember,
  type ToolReturn,
} from '../../../core/src';

const MAX_PAGES = 16;

/** The calls of one page share what the calls of one run would, so that prompts can follow them. */
export class PageRuns {
  readonly #runs = new Map<unknown, IntermediateResult>();

  of(pageId: unknown): IntermediateResult {
    const run = remember(this.#runs, pageId, () => createIntermediate({ input: '' }));
    if (this.#runs.size > MAX_PAGES) this.#runs.delete(this.#runs.keys().next().value);
    return run;
  }
}

/** Adds a call and its result to a run, as a chain would. */
export function noteCall(
  run: IntermediateResult,
  call: Omit<MessageToolCall, 'id'>,
  result: ToolReturn,
): void {
  const id = `call_${++run.thinkTimes}`;
  const createdAt = Date.now();
  const { resultForLlm, images = [], files = [] } = result;
  const content = contentOf(resultForLlm, [...images, ...files]);
  run.currentToolOutput = [result];
  run.context.intermediateMsgs.push(
    { id: newMessageId(), role: 'assistant', content: '', toolCalls: [{ id, ...call }], createdAt },
    { id: newMessageId(), role: 'tool', toolCallId: id, content, isError: !result.ok, createdAt },
  );
}
