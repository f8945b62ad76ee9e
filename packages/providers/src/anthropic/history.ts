import type { ContentBlockParam as Block } from '@anthropic-ai/sdk/resources/messages';
import { textOf } from '../../../kit/src';
import { Digest } from '../shared/digest';
import { ANTHROPIC } from '../shared/formats';
import type { OpaqueData } from '../shared/opaque';
import type { Dialogue, UserTurn } from '../shared/system-text';
import { type Exchange, NO_REPLY, textPart } from '../shared/turns';
import { isThinking, type KeptReply } from './kept';
import { pagesOf } from './search';
import { ServerCalls } from './server-tools';

export interface WireMessage {
  role: 'user' | 'assistant';
  content: Block[];
}

export interface HistoryOptions {
  /** What comes before the messages. */
  head: unknown;
  opaque: OpaqueData<KeptReply>;
  /** Ends the request. */
  note: string | undefined;
  /** False for a model that takes its thinking back behind any history. */
  bindsThinking: boolean;
  /** The server has refused the conversation's container. */
  hasLostContainer: boolean;
}

type Draft = WireMessage & { kept?: KeptReply | undefined };

/**
 * Anthropic ties a thinking block to everything before it, and answers 400 if any of that has
 * changed. So a block goes back only behind exactly the request that produced it.
 */
export function writeHistory(turns: Dialogue['turns'], options: HistoryOptions) {
  const calls = new ServerCalls();
  const drafts = draft(turns, calls, options);
  if (options.hasLostContainer) calls.abandon();

  const messages: WireMessage[] = [];
  const hash = new Digest().add(options.head);
  const pages = new Set<string>();
  let container: KeptReply['container'];
  for (const { role, content: whole, kept } of drafts) {
    let content = whole;
    if (kept) {
      content = calls.mend(whole);
      for (const { url } of content.flatMap(pagesOf)) pages.add(url);
      const isWhole = content.length === whole.length;
      const isBound = isWhole && kept.prefix === hash.hex(32);
      if (!isBound) content = content.map((block) => citingOnly(pages, block));
      content = tidy(content, isBound || (isWhole && !options.bindsThinking));
      if (kept.container !== undefined) container = kept.container;
    }
    messages.push({ role, content });
    hash.add({ role, content });
  }
  return { messages, prefix: hash.hex(32), container: options.hasLostContainer ? null : container };
}

function draft(turns: Dialogue['turns'], calls: ServerCalls, options: HistoryOptions): Draft[] {
  const drafts: Draft[] = [];
  const say = ({ parts, isNote }: Omit<UserTurn, 'role'>) => {
    const last = drafts.at(-1);
    const result = last?.content.at(-1);
    const isText = parts.every(({ type }) => type === 'text');
    // A note cannot follow the results while the server's call is open, so it joins the last.
    if (calls.isOpen && isNote && isText && result?.type === 'tool_result') {
      const { content = [] } = result;
      result.content =
        typeof content === 'string'
          ? `${content}\n\n${textOf(parts)}`
          : [...content, textPart(textOf(parts))];
      return;
    }
    calls.abandon();
    const content = parts.map((one) => (one.type === 'text' ? one : ANTHROPIC.writeImage(one)));
    if (last?.role === 'user') last.content.push(...content);
    else drafts.push({ role: 'user', content });
  };
  const addNote = (note: string | undefined) => {
    if (note) say({ parts: [textPart(note)], isNote: true });
  };

  for (const turn of turns) {
    if (turn.role === 'user') {
      say(turn);
      continue;
    }
    const kept = options.opaque.open(turn.message);
    addNote(kept?.note);
    const content = replyBlocks(turn, kept?.blocks);
    const results = ANTHROPIC.writeResults(turn.results);
    calls.addReply(content);
    if (results[0]?.content.some(({ type }) => type !== 'tool_result')) calls.abandon();
    drafts.push({ role: 'assistant', content, kept }, ...results);
  }
  addNote(options.note);
  return drafts;
}

function replyBlocks({ text, calls }: Exchange, kept: KeptReply['blocks']): Block[] {
  const uses = calls.map(({ id, name, input }): Block => ({
    type: 'tool_use',
    id,
    name,
    input: ANTHROPIC.writeArguments(input),
  }));
  if (!kept) return text ? [textPart(text), ...uses] : uses;
  return kept.map(
    (block) => (block.type === 'tool_use' ? { ...uses.shift(), ...block } : block) as Block,
  );
}

/** A citation is refused if what it points to is no longer in the request. */
function citingOnly(pages: ReadonlySet<string>, block: Block): Block {
  if (block.type !== 'text' || !block.citations) return block;
  const citations = block.citations.filter((one) => 'url' in one && pages.has(one.url));
  return citations.length > 0 ? { ...block, citations } : textPart(block.text);
}

/** Blank text is refused, but between thinking blocks it must stay. No reply may end in thinking. */
function tidy(blocks: Block[], keepsThinking: boolean): Block[] {
  const isBlank = (block: Block) => block.type === 'text' && !block.text.trim();
  const end = blocks.findLastIndex((block) => !isThinking(block) && !isBlank(block)) + 1;
  const sent = blocks.slice(0, end).filter((block) => keepsThinking || !isThinking(block));
  const [first, last] = [sent.findIndex(isThinking), sent.findLastIndex(isThinking)];
  const tidied = sent.filter((block, at) => !isBlank(block) || (first < at && at < last));
  return tidied.length > 0 ? tidied : [textPart(NO_REPLY)];
}
