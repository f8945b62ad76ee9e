import type { ToolMessage } from '@langchain/core/messages';
import {
  type FilePart,
  type ImagePart,
  renderValue,
  type ToolReturn,
  toolReturn,
  withoutErrorLabel,
} from '../../core/src';
import { langChain } from './library';

type Block = Record<string, unknown>;

export function toToolMessage(result: ToolReturn, name: string, callId: string): ToolMessage {
  const { ok, resultForLlm: text, images = [], files = [], data: artifact } = result;
  const blocks = [...images.map(imageBlock), ...files.map(fileBlock)];
  const { ToolMessage } = langChain();
  return new ToolMessage({
    name,
    tool_call_id: callId,
    status: ok ? 'success' : 'error',
    content: blocks.length > 0 ? [{ type: 'text', text }, ...blocks] : text,
    ...(artifact !== undefined && { artifact }),
  });
}

const imageBlock = ({ mediaType, data }: ImagePart) => ({
  type: 'image_url',
  image_url: { url: `data:${mediaType};base64,${data}` },
});

/** In the form of version 0.3, which version 1 reads too. */
const fileBlock = ({ mediaType, data, name }: FilePart) => ({
  type: 'file',
  source_type: 'base64',
  mime_type: mediaType,
  data,
  ...(name !== undefined && { metadata: { filename: name } }),
});

/** Reads what a LangChain tool gave. */
export function fromOutput(output: unknown): unknown {
  if (Object(output).lg_name === 'Command') {
    const message = 'The tool returned a LangGraph Command, which only a graph can carry out.';
    return toolReturn({ error: { code: 'invalid_return', message } });
  }
  if (!isToolMessage(output)) return output;
  const { content, artifact, status } = output;
  const { text, images } = readContent(content);
  if (status !== 'error') {
    return toolReturn({ origin: artifact ?? content, resultForLlm: text, images });
  }
  const message = withoutErrorLabel(text);
  return toolReturn({ origin: artifact, images, error: { code: 'execution_failed', message } });
}

/** In version 0.3, `isInstance` throws on anything that is not a message. */
const isToolMessage = (output: unknown): output is ToolMessage =>
  typeof Object(output).getType === 'function' && langChain().ToolMessage.isInstance(output);

function readContent(content: string | Block[]): { text: string; images: ImagePart[] } {
  if (!Array.isArray(content)) return { text: renderValue(content), images: [] };
  const parts = content.map((block) => imageOf(block) ?? textOf(block));
  // LangChain takes any list of objects with a `type` for blocks, plain data included.
  if (parts.every((part) => part === undefined)) return { text: renderValue(content), images: [] };
  const images = parts.filter((part) => typeof part === 'object');
  const lines = parts.flatMap((part, index) =>
    typeof part === 'object' ? [] : [part ?? renderValue(content[index])],
  );
  return { text: lines.join('\n') || (images.length > 0 ? '[image]' : ''), images };
}

function textOf({ type, text }: Block): string | undefined {
  return type === 'text' && typeof text === 'string' ? text : undefined;
}

const base64Of = (bytes: Uint8Array) =>
  btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));

/** An image that is given by address stays text, and is never fetched. */
function imageOf(block: Block): ImagePart | undefined {
  if (block.type !== 'image' && block.type !== 'image_url') return undefined;
  const url = String(Object(block.image_url).url ?? block.image_url ?? block.url);
  const inline = /^data:([^;,]+);base64,/.exec(url);
  const mediaType = inline ? inline[1] : (block.mimeType ?? block.mime_type);
  const given = inline ? url.slice(inline[0].length) : block.data;
  const data = ArrayBuffer.isView(given) ? base64Of(given as Uint8Array) : given;
  if (typeof mediaType !== 'string' || typeof data !== 'string') return undefined;
  return { type: 'image', mediaType, data };
}
