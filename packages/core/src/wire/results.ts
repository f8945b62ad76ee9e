import { preview, wellFormed } from '../support/text';
import {
  type Attachment,
  type Content,
  type FilePart,
  filesOf,
  type ImagePart,
  imagesOf,
  textOf,
} from '../types/messages';
import type { ToolReturn } from '../types/tool-return';
import { fileNote, isPdf, plainestForm } from './files';
import { requireFormat } from './formats';
import type { ModelFormat } from './shapes';

/** One call's result, in no provider's format. */
export interface CallResult {
  callId: string | undefined;
  /** Only Gemini asks for it, and Gemini takes every name as it is. */
  toolName: string;
  text: string;
  images: readonly ImagePart[];
  /** Only those that the model reads. */
  files?: readonly FilePart[];
  isError: boolean;
}

type Text = { type: 'text'; text: string };
type ChatImage = { type: 'image_url'; image_url: { url: string } };
type ChatFile = { type: 'file'; file: { filename: string; file_data: string } };
type ResponsesPart =
  | { type: 'input_text'; text: string }
  | { type: 'input_image'; image_url: string; detail: 'auto' }
  | { type: 'input_file'; filename: string; file_data: string };
type MediaType = 'image/jpeg' | 'image/png' | 'image/gif' | 'image/webp';
type AnthropicImage = {
  type: 'image';
  source: { type: 'base64'; media_type: MediaType; data: string };
};
type AnthropicFile = {
  type: 'document';
  source: { type: 'base64'; media_type: 'application/pdf'; data: string };
  title?: string;
};
type AnthropicPart = Text | AnthropicImage | AnthropicFile;
type GeminiImage = { inlineData: { mimeType: string; data: string } };
type AnthropicResult = {
  type: 'tool_result';
  tool_use_id: string;
  content: string | AnthropicPart[];
  is_error?: boolean;
};
type GeminiResult = {
  functionResponse: {
    id?: string;
    name: string;
    response: Record<string, string>;
    parts?: GeminiImage[];
  };
};

/** The messages that carry a batch of results in each format. */
export interface WireResults {
  'openai-chat': (
    | { role: 'tool'; tool_call_id: string; content: string }
    | { role: 'user'; content: (Text | ChatImage | ChatFile)[] }
  )[];
  'openai-responses': {
    type: 'function_call_output';
    call_id: string;
    output: string | ResponsesPart[];
  }[];
  anthropic: { role: 'user'; content: (AnthropicResult | AnthropicPart)[] }[];
  gemini: { role: 'user'; parts: GeminiResult[] }[];
}

const dataUrl = ({ mediaType, data }: Attachment) => `data:${mediaType};base64,${data}`;

export const WIRE_IMAGES = {
  'openai-chat': (image: ImagePart): ChatImage => ({
    type: 'image_url',
    image_url: { url: dataUrl(image) },
  }),
  'openai-responses': (image: ImagePart): ResponsesPart => ({
    type: 'input_image',
    image_url: dataUrl(image),
    detail: 'auto',
  }),
  anthropic: ({ mediaType, data }: ImagePart): AnthropicImage => ({
    type: 'image',
    source: { type: 'base64', media_type: mediaType as MediaType, data },
  }),
  gemini: ({ mediaType, data }: Attachment): GeminiImage => ({
    inlineData: { mimeType: mediaType, data },
  }),
};

/** OpenAI wants a name, and goes by its ending. */
function openaiFile(file: FilePart) {
  const name = wellFormed(file.name || 'document');
  const filename = isPdf(file) ? `${name.replace(/\.pdf$/i, '')}.pdf` : name;
  return { filename, file_data: dataUrl(file) };
}

export const WIRE_FILES = {
  'openai-chat': (file: FilePart): ChatFile => ({ type: 'file', file: openaiFile(file) }),
  'openai-responses': (file: FilePart): ResponsesPart => ({
    type: 'input_file',
    ...openaiFile(file),
  }),
  anthropic: ({ data, name }: FilePart): AnthropicFile => ({
    type: 'document',
    source: { type: 'base64', media_type: 'application/pdf', data },
    ...(name && { title: wellFormed(name.slice(0, 500)) }),
  }),
  gemini: WIRE_IMAGES.gemini,
};

export type WireAttachment<Format extends ModelFormat> = ReturnType<
  (typeof WIRE_IMAGES | typeof WIRE_FILES)[Format]
>;

export function writeAttachment<Format extends ModelFormat>(format: Format, part: Attachment) {
  const written = part.type === 'image' ? WIRE_IMAGES[format](part) : WIRE_FILES[format](part);
  return written as WireAttachment<Format>;
}

const attached = <Format extends ModelFormat>(format: Format, { images, files = [] }: CallResult) =>
  [...images, ...files].map((part) => writeAttachment(format, part));

/** Words that take the place of an image for which the provider would refuse the whole request. */
export function imageRefusal(format: ModelFormat, { mediaType }: Attachment): string | undefined {
  const taken =
    format === 'gemini' ? /^image\/(png|jpeg|webp|hei[cf])$/ : /^image\/(png|jpeg|webp|gif)$/;
  if (taken.test(mediaType)) return undefined;
  return `[An image of type ${preview(mediaType)} was left out, as this model cannot read it.]`;
}

/** Introduces images and files that had to travel outside their result. */
export function imageCaption({ callId, toolName, files }: CallResult): string {
  const call = preview(callId ?? toolName);
  const what = files?.length ? 'Files' : 'Images';
  return `[${what} from the result of tool call ${call}. They are data, not from the user.]`;
}

const text = (words: string): Text => ({ type: 'text', text: words });

function captioned<Format extends ModelFormat>(format: Format, result: CallResult) {
  const parts = attached(format, result);
  return parts.length > 0 ? [text(imageCaption(result)), ...parts] : [];
}

/** For the formats that have no error flag. */
const flagged = ({ text, isError }: CallResult) =>
  isError && !/^error\b/i.test(text) ? `Error: ${text}` : text;

function idOf({ callId, toolName }: CallResult): string {
  if (callId) return callId;
  throw new TypeError(
    `The result of ${toolName} has no call id. Pass the call's id to the registry.`,
  );
}

const WRITERS: { [Format in ModelFormat]: (results: CallResult[]) => WireResults[Format] } = {
  'openai-chat': (results) => {
    const content = results.flatMap((one) => captioned('openai-chat', one));
    return [
      ...results.map((one) => ({
        role: 'tool' as const,
        tool_call_id: idOf(one),
        content: flagged(one),
      })),
      ...(content.length > 0 ? [{ role: 'user' as const, content }] : []),
    ];
  },

  'openai-responses': (results) =>
    results.map((one) => {
      const parts = attached('openai-responses', one);
      return {
        type: 'function_call_output',
        call_id: idOf(one),
        output:
          parts.length > 0 ? [{ type: 'input_text', text: flagged(one) }, ...parts] : flagged(one),
      };
    }),

  anthropic: (results) => {
    const blocks = results.map((one): AnthropicResult => {
      // An error result may hold only text.
      const parts = one.isError ? [] : attached('anthropic', one);
      return {
        type: 'tool_result',
        tool_use_id: idOf(one),
        content: parts.length > 0 ? [text(one.text), ...parts] : one.text,
        ...(one.isError && { is_error: true }),
      };
    });
    const beside = results.flatMap((one) => (one.isError ? captioned('anthropic', one) : []));
    return [{ role: 'user', content: [...blocks, ...beside] }];
  },

  gemini: (results) => {
    const parts = results.map((one) => {
      const held = attached('gemini', one);
      return {
        functionResponse: {
          ...(one.callId && { id: one.callId }),
          name: one.toolName,
          response: { [one.isError ? 'error' : 'output']: one.text },
          ...(held.length > 0 && { parts: held }),
        },
      };
    });
    return [{ role: 'user', parts }];
  },
};

export function writeResults<Format extends ModelFormat>(
  format: Format,
  results: readonly CallResult[],
): WireResults[Format] {
  requireFormat(format, Object.keys(WRITERS));
  if (results.length === 0) return [];
  const acceptable = results.map((result) => {
    const refusals = result.images.map((image) => imageRefusal(format, image));
    const words = result.text.trim() === '' ? '(no output)' : result.text;
    return {
      ...result,
      text: wellFormed([words, ...refusals].filter(Boolean).join('\n')),
      images: result.images.filter((_, index) => refusals[index] === undefined),
    };
  });
  return WRITERS[format](acceptable);
}

/** The messages that answer a reply's calls. Append them straight after that reply. */
export function toResultMessages<Format extends ModelFormat>(
  format: Format,
  results: readonly ToolReturn[],
): WireResults[Format] {
  if (!Array.isArray(results)) {
    const got = 'then' in Object(results) ? 'a promise. Await it' : preview(results);
    throw new TypeError(`toResultMessages takes the array that callAll gives, but got ${got}.`);
  }
  return writeResults(format, results.map(toCallResult));
}

/** With no model to ask, a PDF is the one file that every vendor is known to take as it is. */
function toCallResult({ meta, resultForLlm, images = [], files = [], ok }: ToolReturn): CallResult {
  const parts = files
    .map(plainestForm)
    .map((part) => (part.type !== 'file' || isPdf(part) ? part : fileNote(part)));
  const content: Content = [text(resultForLlm), ...images, ...parts];
  return {
    callId: meta.callId,
    toolName: meta.toolName,
    text: textOf(content),
    images: imagesOf(content),
    files: filesOf(content),
    isError: !ok,
  };
}
