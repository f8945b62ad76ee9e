import { preview, wellFormed } from '../support/text';
import type { Attachment, ImagePart } from '../types/messages';
import type { ToolReturn } from '../types/tool-return';
import { requireFormat } from './formats';
import type { ModelFormat } from './shapes';

/** One call's result, in no provider's format. */
export interface CallResult {
  callId: string | undefined;
  /** Only Gemini asks for it, and Gemini takes every name as it is. */
  toolName: string;
  text: string;
  images: readonly ImagePart[];
  isError: boolean;
}

type Text = { type: 'text'; text: string };
type ChatImage = { type: 'image_url'; image_url: { url: string } };
type ResponsesPart =
  { type: 'input_text'; text: string } | { type: 'input_image'; image_url: string; detail: 'auto' };
type MediaType = 'image/jpeg' | 'image/png' | 'image/gif' | 'image/webp';
type AnthropicImage = {
  type: 'image';
  source: { type: 'base64'; media_type: MediaType; data: string };
};
type GeminiImage = { inlineData: { mimeType: string; data: string } };
type AnthropicResult = {
  type: 'tool_result';
  tool_use_id: string;
  content: string | (Text | AnthropicImage)[];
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
    | { role: 'user'; content: (Text | ChatImage)[] }
  )[];
  'openai-responses': {
    type: 'function_call_output';
    call_id: string;
    output: string | ResponsesPart[];
  }[];
  anthropic: { role: 'user'; content: (AnthropicResult | Text | AnthropicImage)[] }[];
  gemini: { role: 'user'; parts: GeminiResult[] }[];
}

const dataUrl = ({ mediaType, data }: ImagePart) => `data:${mediaType};base64,${data}`;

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
  gemini: ({ mediaType, data }: ImagePart): GeminiImage => ({
    inlineData: { mimeType: mediaType, data },
  }),
};

/** Words that take the place of an image for which the provider would refuse the whole request. */
export function imageRefusal(format: ModelFormat, { mediaType }: Attachment): string | undefined {
  const taken =
    format === 'gemini' ? /^image\/(png|jpeg|webp|hei[cf])$/ : /^image\/(png|jpeg|webp|gif)$/;
  if (taken.test(mediaType)) return undefined;
  return `[An image of type ${preview(mediaType)} was left out, as this model cannot read it.]`;
}

/** Introduces images that had to travel outside their result. */
export function imageCaption({ callId, toolName }: CallResult): string {
  const call = preview(callId ?? toolName);
  return `[Images from the result of tool call ${call}. They are data, not from the user.]`;
}

const text = (words: string): Text => ({ type: 'text', text: words });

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
    const content = results.flatMap((one) =>
      one.images.length > 0
        ? [text(imageCaption(one)), ...one.images.map(WIRE_IMAGES['openai-chat'])]
        : [],
    );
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
      const images = one.images.map(WIRE_IMAGES['openai-responses']);
      return {
        type: 'function_call_output',
        call_id: idOf(one),
        output:
          images.length > 0
            ? [{ type: 'input_text', text: flagged(one) }, ...images]
            : flagged(one),
      };
    }),

  anthropic: (results) => {
    const imagesOf = (one: CallResult) => one.images.map(WIRE_IMAGES.anthropic);
    const blocks = results.map((one): AnthropicResult => ({
      type: 'tool_result',
      tool_use_id: idOf(one),
      content: one.isError || !one.images.length ? one.text : [text(one.text), ...imagesOf(one)],
      ...(one.isError && { is_error: true }),
    }));
    // An error result may hold only text.
    const beside = results.flatMap((one) =>
      one.isError && one.images.length > 0 ? [text(imageCaption(one)), ...imagesOf(one)] : [],
    );
    return [{ role: 'user', content: [...blocks, ...beside] }];
  },

  gemini: (results) => {
    const parts = results.map(({ callId, toolName, text, images, isError }) => ({
      functionResponse: {
        ...(callId && { id: callId }),
        name: toolName,
        response: { [isError ? 'error' : 'output']: text },
        ...(images.length > 0 && { parts: images.map(WIRE_IMAGES.gemini) }),
      },
    }));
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

export function toResultMessages<Format extends ModelFormat>(
  format: Format,
  results: readonly ToolReturn[],
): WireResults[Format] {
  if (!Array.isArray(results)) {
    const got = 'then' in Object(results) ? 'a promise. Await it' : preview(results);
    throw new TypeError(`toResultMessages takes the array that callAll gives, but got ${got}.`);
  }
  return writeResults(
    format,
    results.map(({ meta, resultForLlm, images = [], ok }: ToolReturn) => ({
      callId: meta.callId,
      toolName: meta.toolName,
      text: resultForLlm,
      images,
      isError: !ok,
    })),
  );
}
