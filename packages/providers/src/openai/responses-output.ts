import type {
  Response,
  ResponseOutputItem as Item,
  ResponseOutputMessage as OutputMessage,
  ResponseStreamEvent,
} from 'openai/resources/responses/responses';
import type { ModelRequest, WebSource } from '../../../core/src';
import { IncompleteReplyError } from '../shared/finish';
import { webSources } from '../shared/sources';

const messagesOf = (output: Item[]) => output.filter((item) => item.type === 'message');
const partsOf = (output: Item[]) => messagesOf(output).flatMap(({ content }) => content);
const isCommentary = (item: Item) => item.type === 'message' && item.phase === 'commentary';

const wordsOf = ({ content }: OutputMessage) =>
  content.map((part) => (part.type === 'refusal' ? part.refusal : part.text)).join('');

/** Commentary is what the model says as it works. It is the text only of a reply with no answer. */
export function textOfOutput(output: Item[]): string {
  const messages = messagesOf(output);
  const answer = messages.filter((message) => !isCommentary(message)).map(wordsOf);
  return answer.join('') || messages.map(wordsOf).filter(Boolean).join('\n\n');
}

export const isRefusal = (output: Item[]) => partsOf(output).some(({ type }) => type === 'refusal');

const searchOf = (item: Item) =>
  item.type === 'web_search_call' && item.action?.type === 'search' ? item.action : undefined;

export function queriesOf(item: Item): string[] {
  const { queries, query } = searchOf(item) ?? {};
  return queries?.length ? queries : query ? [query] : [];
}

export function sourcesOf(output: Item[]): WebSource[] | undefined {
  const notes = partsOf(output).flatMap(
    (part) => ('annotations' in part && part.annotations) || [],
  );
  return webSources([
    ...notes.filter((note) => note.type === 'url_citation'),
    ...output.flatMap((item) => searchOf(item)?.sources ?? []),
  ]);
}

/** The response that the server would have sent whole. What is streamed adds up to its text. */
export async function collectResponse(
  provider: string,
  events: AsyncIterable<ResponseStreamEvent>,
  { onText, onTextReset, onSearch }: ModelRequest,
): Promise<Response> {
  const done: Item[] = [];
  const commentary = new Set<number>();
  let streamed = '';
  let last: Response | undefined;
  for await (const event of events) {
    switch (event.type) {
      case 'response.output_item.added':
        if (isCommentary(event.item)) commentary.add(event.output_index);
        break;
      case 'response.output_text.delta':
      case 'response.refusal.delta':
        // Held back until it is known whether an answer follows.
        if (commentary.has(event.output_index)) break;
        streamed += event.delta;
        onText?.(event.delta);
        break;
      case 'response.output_item.done':
        done.push(event.item);
        for (const query of queriesOf(event.item)) onSearch?.(query);
        break;
      case 'response.completed':
      case 'response.incomplete':
      case 'response.failed':
        last = event.response;
        break;
      case 'error':
        throw new IncompleteReplyError(provider, event.code ?? 'error', event);
    }
  }
  if (last === undefined) throw new IncompleteReplyError(provider, null);
  // Only an item's done event is sure to hold its encrypted reasoning.
  const output = done.length >= (last.output?.length ?? 0) ? done : last.output;

  const text = textOfOutput(output);
  if (text.startsWith(streamed)) {
    if (text !== streamed) onText?.(text.slice(streamed.length));
  } else if (onTextReset) {
    onTextReset();
    onText?.(text);
  }
  return { ...last, output };
}
