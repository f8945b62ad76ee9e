import {
  type Args,
  MergeContext,
  preview,
  Tool,
  ToolContext,
  toolReturn,
  type UserMessage,
} from '../../../core/src';
import { indexOf } from '../trace/trace-index';
import { tracedMessages } from './traced-messages';

const Params = {
  type: 'object',
  properties: {
    mode: {
      type: 'string',
      enum: ['tail', 'span'],
      description: '"tail" (the default) goes further back. "span" shows the spans in span_ids.',
    },
    chars: {
      type: 'integer',
      minimum: 1,
      default: 2000,
      description: 'For "tail": how many more characters to show.',
    },
    span_ids: {
      type: 'array',
      items: { type: 'string' },
      description: 'For "span": ids from the tree.',
    },
    message_id: {
      type: 'string',
      description: 'The message whose work to show. By default, the latest that has any.',
    },
  },
  additionalProperties: false,
} as const;

/** Far past any real trace, and small enough to add to for ever. */
const MAX_VIEW_CHARS = 1_000_000_000;

/** The value of a call that widened a view. */
export class TraceExpansion {
  constructor(readonly messageId: string) {}
}

/**
 * Lets the model see more of what earlier chains and turns did, instead of doing it again.
 *
 * The call is `expand_context({ mode, chars, span_ids, message_id })`, and shows from the next
 * think.
 *
 * - `tail` adds `chars` to the view, which starts as the last 2,000 characters. A tail may
 *   overshoot to finish an exchange. Text that would take it past twice its length is shortened,
 *   with a note.
 * - `span`, which `span_ids` alone implies, adds those spans without their children.
 *
 * Without `message_id`, it takes the latest message that has records, or that has the spans asked
 * for. With no records, an unknown span or a negative `chars`, the model is told so and nothing
 * changes.
 */
@Tool({
  name: 'expand_context',
  description:
    'Shows more of the tool calls and results of earlier work. Use it before repeating a call.',
  params: Params,
})
export class ExpandContextTool {
  run(args: Args<typeof Params>, @MergeContext() { intermediate }: ToolContext) {
    if (!intermediate) return 'There is no context to expand: this call is not part of a chain.';
    const { chars = 2000, span_ids: spanIds = [], message_id: messageId } = args;
    const mode = args.mode ?? (spanIds.length > 0 ? 'span' : 'tail');

    const candidates = tracedMessages(intermediate).filter(({ id }) => id === (messageId ?? id));
    const [latest] = candidates;
    if (latest === undefined) {
      const about =
        messageId === undefined ? '' : ` for a message with the id ${preview(messageId)}`;
      return `There are no records of earlier work${about} in this conversation.`;
    }
    return mode === 'span' ? showSpans(candidates, spanIds) : showMore(latest, chars);
  }
}

function showMore(message: UserMessage, chars: number) {
  const { view, records } = message.intermediateTrace;
  view.mode = 'tail';
  view.chars = Math.min((view.chars > 0 ? view.chars : 0) + chars, MAX_VIEW_CHARS);
  const total = indexOf(records).chars;
  const extent = view.chars >= total ? `all ${total}` : `the last ${view.chars} of ${total}`;
  return expanded(message, `${extent} characters`);
}

function showSpans(candidates: UserMessage[], spanIds: readonly string[]) {
  if (spanIds.length === 0) return 'Nothing was expanded. Give span_ids, from the tree.';
  const has = (message: UserMessage, id: string) =>
    indexOf(message.intermediateTrace.records).spans.has(id);
  const unknown = spanIds.find((id) => !candidates.some((message) => has(message, id)));
  if (unknown !== undefined) {
    return `Nothing was expanded: the span ${preview(unknown)} is unknown. Use an id from the tree.`;
  }
  const message = candidates.find((one) => spanIds.every((id) => has(one, id)));
  if (!message) return 'Nothing was expanded. Ask for the spans of one message at a time.';

  const { view } = message.intermediateTrace;
  view.mode = 'span';
  view.spanIds = [...new Set([...view.spanIds, ...spanIds])];
  return expanded(message, `the spans ${view.spanIds.join(', ')}`);
}

function expanded({ id }: UserMessage, what: string) {
  const resultForLlm = `Expanded the work for message ${id} to ${what}, as far as there is room.`;
  return toolReturn({ origin: new TraceExpansion(id), resultForLlm });
}
