import { preview } from '../support/text';

/** Text in a message's content. */
export interface TextPart {
  type: 'text';
  text: string;
}

/** An image in a message or a result. */
export interface ImagePart {
  type: 'image';
  /** Such as `image/png`. */
  mediaType: string;
  /** The image's bytes in base64. */
  data: string;
}

/** A document, such as a PDF. A model that cannot read it gets a note in its place. */
export interface FilePart {
  type: 'file';
  /** Such as `application/pdf`. */
  mediaType: string;
  /** The file's bytes in base64. */
  data: string;
  /** The name that the model is shown, such as `invoice.pdf`. */
  name?: string;
}

/** A part that is not text. */
export type Attachment = ImagePart | FilePart;

/** Text, an image or a file in a message. */
export type ContentPart = TextPart | ImagePart | FilePart;
/** What a message holds: plain text, or a list of parts. */
export type Content = string | ContentPart[];

interface BaseMessage {
  id: string;
  content: Content;
  /** Milliseconds since 1970. */
  createdAt: number;
  additionalKwargs?: Record<string, unknown>;
}

/** Instructions that a model trusts above the user's words. */
export interface SystemMessage extends BaseMessage {
  role: 'system';
}

/** A user's message, with the trace of the work that answered it. */
export interface UserMessage extends BaseMessage {
  role: 'user';
  intermediateTrace: IntermediateTrace;
}

/** A call as an assistant's message records it. */
export interface MessageToolCall {
  id: string;
  name: string;
  /** As the model wrote them: JSON text, which may be broken, or a parsed value. */
  arguments: unknown;
}

/** A model's reply, with the calls that it made. */
export interface AssistantMessage extends BaseMessage {
  role: 'assistant';
  toolCalls?: MessageToolCall[];
  /** Opaque JSON, such as signed reasoning, that goes back only to the provider that made it. */
  providerData?: unknown;
}

/** The result of one call, as a message to the model. */
export interface ToolMessage extends BaseMessage {
  role: 'tool';
  toolCallId: string;
  isError?: boolean;
}

/** One message of a conversation, told apart by its `role`. */
export type Message = SystemMessage | UserMessage | AssistantMessage | ToolMessage;

/** How much of a trace the model is shown. */
export interface TraceView {
  mode: 'tail' | 'span' | 'all';
  chars: number;
  spanIds: string[];
}

/** What was done in answer to one user message. */
export interface IntermediateTrace {
  records: Message[];
  view: TraceView;
}

export function emptyTrace(): IntermediateTrace {
  return { records: [], view: { mode: 'tail', chars: 2000, spanIds: [] } };
}

export function randomHex(bytes: number): string {
  const random = crypto.getRandomValues(new Uint8Array(bytes));
  return random.reduce((hex, byte) => hex + byte.toString(16).padStart(2, '0'), '');
}

let idPrefix: string | undefined;
// Ids stand in prompts. If they grew longer, a bounded request would be cut in another place.
let idCount = 1_000_000;

/** Unique across processes, at the cost of one random draw per process. */
export function newMessageId(): string {
  return (idPrefix ??= `msg_${randomHex(8)}_`) + idCount++;
}

/** Makes a user's message with a new id and an empty trace. */
export function userMessage(content: Content): UserMessage {
  if (!isContent(content)) {
    throw new TypeError(`A message holds text or content parts, but got ${preview(content)}.`);
  }
  return {
    id: newMessageId(),
    role: 'user',
    content,
    createdAt: Date.now(),
    intermediateTrace: emptyTrace(),
  };
}

export function isContent(value: unknown): value is Content {
  if (!Array.isArray(value)) return typeof value === 'string';
  return value.every((part: ContentPart | undefined) =>
    part?.type === 'text' ? typeof part.text === 'string' : isImagePart(part) || isFilePart(part),
  );
}

export function isImagePart(value: unknown): value is ImagePart {
  const { type, mediaType, data } = Object(value) as Partial<ImagePart>;
  return type === 'image' && typeof mediaType === 'string' && typeof data === 'string';
}

export function isFilePart(value: unknown): value is FilePart {
  const { type, mediaType, data, name = '' } = Object(value) as Partial<FilePart>;
  return type === 'file' && [mediaType, data, name].every((field) => typeof field === 'string');
}

/** A provider refuses a file that is not base64, and once it is stored, every later turn with it. */
export function requireBase64(label: string, files: readonly FilePart[]): void {
  const bad = files.find(({ data }) => /[^\w\s+/=-]/.test(data));
  if (!bad) return;
  throw new TypeError(
    `${label}: the data of the file ${preview(bad.name ?? bad.mediaType)} must be its bytes in ` +
      `base64, and not a URL, a path or text. bytes.toString('base64') gives that.`,
  );
}

/** The text of a message's content, without its images and files. */
export function textOf(content: Content): string {
  if (typeof content === 'string') return content;
  return content.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n');
}

/** The images of a message's content. */
export function imagesOf(content: Content): ImagePart[] {
  return typeof content === 'string' ? [] : content.filter((part) => part.type === 'image');
}

/** The files of a message's content. */
export function filesOf(content: Content): FilePart[] {
  return typeof content === 'string' ? [] : content.filter((part) => part.type === 'file');
}

/** The images and files of a message's content, in their order. */
export function attachmentsOf(content: Content): Attachment[] {
  return typeof content === 'string' ? [] : content.filter((part) => part.type !== 'text');
}

export function contentOf(text: string, attached: readonly Attachment[] | undefined): Content {
  return attached?.length ? [{ type: 'text', text }, ...attached] : text;
}
