import {
  attachmentsOf,
  type Content,
  type ContentPart,
  type Message,
  plainestForm,
  remember,
  textOf,
  type ToolChoice,
  type ToolSchema,
} from '../../../core/src';
import { argumentsText, ATTACHMENT_CHARS, callsOf } from '../trace/record';
import { POSITION } from './arrange';

/** Where a model that runs on would start to invent results. */
export const DESK_STOPS = Object.freeze(['</desk:reply>', '<desk:result']);

const TAG_START = /<(?=\s*(?:\/\s*)?desk\s*:)/gi;

const descriptions = new WeakMap<readonly ToolSchema[], string>();

export function describeTools(tools: readonly ToolSchema[]): string | undefined {
  if (tools.length === 0) return undefined;
  return remember(descriptions, tools, () =>
    ['Tools, one to a line:', ...tools.map((tool) => jsonWithoutTags(JSON.stringify(tool)))].join(
      '\n',
    ),
  );
}

/** A desk's model has no switch for the choice of tool, so a note before its reply says it. */
export function withChoice(messages: readonly Message[], choice: ToolChoice = 'auto') {
  if (choice === 'auto') return messages;
  const content =
    typeof choice === 'string'
      ? { none: 'Call no tool in this reply.', required: 'Call a tool in this reply.' }[choice]
      : `Call ${choice.name} in this reply, and no other tool.`;
  const note: Message = { id: 'tool_choice', role: 'system', content, createdAt: 0 };
  return messages.toSpliced(-1, 0, note);
}

const FORMAT = `<desk:format>
To call a tool, write <desk:call name="TOOL">{"argument": "value"}</desk:call> in your reply. Write as many calls as you need and then end the reply; their results follow. A reply with no call is your answer.
</desk:format>
`;

/** Writes a request's messages as one prompt. Only this function can open or close a section. */
export function writeDesk(messages: readonly Message[]): Content {
  const parts: ContentPart[] = [];
  let text = FORMAT;
  const write = (content: Content) => {
    for (const part of toParts(content)) {
      if (part.type === 'text') text += escapeText(part.text);
      else {
        parts.push({ type: 'text', text }, part);
        text = '';
      }
    }
  };

  let isReplyOpen = false;
  for (const message of messages) {
    const tag = tagOf(message);
    const continuesReply = isReplyOpen && message.role === 'assistant';
    if (!continuesReply) text += `<desk:${tag}${attributesOf(message)}>\n`;
    write(message.content);
    for (const call of callsOf(message)) {
      const args = jsonWithoutTags(argumentsText(call));
      text += `\n<desk:call name=${quoted(call.name)} id=${quoted(call.id)}>${args}</desk:call>`;
    }
    isReplyOpen = tag === 'reply' && message.role === 'system';
    if (!isReplyOpen) text += `\n</desk:${tag}>\n`;
  }
  return parts.length === 0 ? text : [...parts, { type: 'text', text }];
}

/** The format, and room for the note of `withChoice` with the longest name of a tool. */
export const FRAME_CHARS = FORMAT.length + 140;

/** With its tags and escapes. */
export function sizeOnDesk(message: Message): number {
  const written = textOf(writeDesk([message])).length - FORMAT.length;
  return written + attachmentsOf(message.content).length * ATTACHMENT_CHARS;
}

/** Joins neighbouring texts, or a tag split between two would get past the escaping. */
function toParts(content: Content): ContentPart[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  const parts: ContentPart[] = [];
  for (const given of content) {
    // A text file is opened here, so that its text is escaped too.
    const part = given.type === 'file' ? plainestForm(given) : given;
    const last = parts.at(-1);
    if (last?.type !== 'text' || part.type !== 'text') parts.push({ ...part });
    else last.text += `\n\n${part.text}`;
  }
  return parts;
}

function tagOf(message: Message): string {
  if (message.role === 'assistant') return 'reply';
  if (message.role !== 'system') return message.role === 'tool' ? 'result' : 'user';
  const position = message.additionalKwargs?.[POSITION];
  if (position === 'prefix_prompt') return 'reply';
  return /^(\w+)_prompt$/.exec(String(position))?.[1] ?? 'note';
}

function attributesOf(message: Message): string {
  if (message.role !== 'tool') return '';
  return ` id=${quoted(message.toolCallId)}${message.isError ? ' error="true"' : ''}`;
}

const escapeText = (text: string) => text.replace(TAG_START, '&lt;');

/** In JSON, the escape reads back as the very same text. */
const jsonWithoutTags = (json: string) => json.replace(TAG_START, '\\u003c');

const quoted = (value: string) =>
  JSON.stringify(value).replaceAll('<', '\\u003c').replaceAll('>', '\\u003e');
