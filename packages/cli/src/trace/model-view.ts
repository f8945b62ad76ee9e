import {
  argumentsText,
  callsOf,
  EARLIER_SHARE,
  falseHintsFor,
  injectTrace,
  sizeOf,
  totalSize,
  withoutHints,
} from '../../../agent/src';
import { attachmentsOf, type Message, textOf, type UserMessage } from '../../../core/src';
import type { Layout, ModelView, ShownMessage, View } from '../reports';

/** What a later turn's request would hold for this message under a view. The message stays as it is. */
export function modelViewOf(
  message: UserMessage,
  view: View,
  maxTraceChars: number,
  layout: Layout,
): ModelView {
  const room = layout === 'append-only' ? maxTraceChars * EARLIER_SHARE : maxTraceChars;
  const { records } = message.intermediateTrace;
  // Which of the runtime's tools a later chain will offer is not known, so none is taken to be.
  const hints = falseHintsFor([]);
  const inject = (mode: View['mode']) => {
    const tried = { ...message, intermediateTrace: { records, view: { ...view, mode } } };
    return injectTrace(tried, room).records.map((record) => withoutHints(record, hints));
  };
  const modes = { tail: inject('tail'), span: inject('span'), all: inject('all') };
  return {
    messages: [message, ...modes[view.mode]].map(shown),
    costs: { tail: totalSize(modes.tail), span: totalSize(modes.span), all: totalSize(modes.all) },
  };
}

export function shown(message: Message): ShownMessage {
  return {
    role: message.role,
    text: textOf(message.content),
    attachments: attachmentsOf(message.content),
    calls: callsOf(message).map((call) => ({ ...call, arguments: argumentsText(call) })),
    answers: message.role === 'tool' ? message.toolCallId : undefined,
    isError: message.role === 'tool' && message.isError === true,
    chars: sizeOf(message),
  };
}
