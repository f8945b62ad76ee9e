import type { Brain } from '../../../agent/src';
import type { Content } from '../../../core/src';
import { answerMetadata } from '../shared/shown';
import { type StoredStep, storedTurns } from '../shared/stored';
import { type AgUiInterrupt, interruptOf, resultOf, threadWideId } from './words';

/** A conversation as the JSON that an AG-UI client starts with. */
export interface AgUiThread {
  /** For the agent's `initialMessages`. */
  messages: { id: string; role: 'user' | 'assistant' | 'tool'; [field: string]: unknown }[];
  /** The calls that wait for approval, for its `pendingInterrupts`. */
  interrupts: AgUiInterrupt[];
  /** The calls that wait for the page's answer. */
  pendingToolCallIds: string[];
  /** The newest turn's typed answer, if it has one, as the `result` of its `RUN_FINISHED`. */
  result?: unknown;
}

/** A stored conversation and its waiting calls, for a page that was loaded again. */
export async function loadAgUiThread(
  brain: Pick<Brain<never>, 'memory' | 'pending'>,
  conversationId: string,
): Promise<AgUiThread> {
  const thread: AgUiThread = { messages: [], interrupts: [], pendingToolCallIds: [] };
  const earlier = new Set<string>();
  const turns = await storedTurns(brain, conversationId);
  for (const { input, steps } of turns) {
    if (input)
      thread.messages.push({ id: input.id, role: 'user', content: partsOf(input.content) });
    const renamed = steps.map((step) => ({
      ...step,
      calls: step.calls.map((call) => ({ ...call, id: threadWideId(call.id, earlier) })),
    }));
    for (const step of renamed) {
      addStep(thread, step);
      for (const { id } of step.calls) earlier.add(id);
    }
  }
  const result = turns.at(-1)?.value;
  return result === undefined ? thread : { ...thread, result };
}

function addStep(thread: AgUiThread, { id, text, calls }: StoredStep): void {
  const toolCalls = calls.map(({ id, name, input, pending }) => ({
    id,
    type: 'function',
    function: { name, arguments: JSON.stringify(input ?? {}) },
    ...(pending?.kind && { metadata: answerMetadata(pending) }),
  }));
  const said = { ...(text && { content: text }), ...(calls.length > 0 && { toolCalls }) };
  thread.messages.push({ id, role: 'assistant', ...said });
  for (const call of calls) {
    const { shown, pending } = call;
    if (shown) thread.messages.push({ id: `${id}_${call.id}`, ...resultOf(call.id, shown) });
    else if (pending?.kind === 'result') thread.pendingToolCallIds.push(call.id);
    else if (pending) thread.interrupts.push(interruptOf(call, pending));
  }
}

function partsOf(content: Content): unknown {
  if (typeof content === 'string') return content;
  return content.map((part) => {
    if (part.type === 'text') return { type: 'text', text: part.text };
    const source = { type: 'data', value: part.data, mimeType: part.mediaType };
    if (part.type === 'image') return { type: 'image', source };
    return { type: 'document', source, ...(part.name && { metadata: { filename: part.name } }) };
  });
}
