import { unescape } from 'node:querystring';
import {
  type FilePart,
  type ImagePart,
  isRecord,
  preview,
  type ToolReturn,
  toolReturn,
} from '../../core/src';

/** One block of an MCP result. Binary `data` and `blob` are in base64. */
export type McpContent =
  | { type: 'text'; text: string }
  | { type: 'image' | 'audio'; data: string; mimeType: string }
  | { type: 'resource_link'; uri: string; name: string; mimeType?: string }
  | {
      type: 'resource';
      resource: { uri: string; mimeType?: string } & ({ text: string } | { blob: string });
    };

/** Where a result's `_meta` carries the error code, from our server to our client. */
export const ERROR_CODE_KEY = 'toolwright/errorCode';

/** In `_meta`: the call succeeded, and is flagged only as it lacks the promised structure. */
export const UNSTRUCTURED_KEY = 'toolwright/unstructured';

/** The results that `mcpContent` made, by their blocks. */
const made = new WeakMap<object, ToolReturn>();

/**
 * A result that reaches an MCP client as these very blocks, and any other caller as text, images
 * and files.
 *
 * If an interceptor or a size limit changes the result, the client gets the new text instead.
 */
export function mcpContent(blocks: readonly McpContent[]): ToolReturn {
  if (!Array.isArray(blocks) || blocks.some((block) => !isRecord(block))) {
    throw new TypeError(`mcpContent takes a list of content blocks, but got ${preview(blocks)}.`);
  }
  const origin: McpContent[] = [...blocks];
  const { text, ...attached } = readContent(origin);
  const result = toolReturn({ origin, resultForLlm: text, ...attached });
  made.set(origin, result);
  return result;
}

/** The blocks given to `mcpContent`, unless an interceptor or a limit has changed the result since. */
export function ownBlocksOf(result: ToolReturn): McpContent[] | undefined {
  const original = made.get(result.origin as object);
  const isIntact =
    original?.resultForLlm === result.resultForLlm &&
    original.images === result.images &&
    original.files === result.files;
  return isIntact ? (result.origin as McpContent[]) : undefined;
}

/** What a model can take of the blocks. The rest is named, so that it knows what it is missing. */
export function readContent(blocks: readonly McpContent[]) {
  const lines: string[] = [];
  const images: ImagePart[] = [];
  const files: FilePart[] = [];
  for (const part of blocks.map(readBlock).flat()) {
    if (typeof part === 'string') lines.push(part);
    else if (part.type === 'image') images.push(part);
    else files.push(part);
  }
  if (lines.length === 0 && images.length > 0) {
    lines.push(images.length === 1 ? '[1 image]' : `[${images.length} images]`);
  }
  return { text: lines.join('\n'), images, files };
}

/** A file as an embedded resource. Its address only carries its name: nothing is served there. */
export function fileBlock({ name = '', mediaType, data }: FilePart, index: number): McpContent {
  const uri = `attachment://${index + 1}/${encodeURIComponent(Buffer.from(name).toString())}`;
  return { type: 'resource', resource: { uri, mimeType: mediaType, blob: data } };
}

function readBlob(uri: string, mediaType: string | undefined, data: string): Read {
  if (!mediaType || data === '') return `[resource ${uri}, ${mediaType || 'binary'}, not shown]`;
  if (mediaType.startsWith('image/')) return { type: 'image', mediaType, data };
  const name = unescape(/\/([^/?#]*)(?:[?#]|$)/.exec(uri)?.[1] ?? '');
  return [
    `[resource ${uri}, ${mediaType}]`,
    { type: 'file', mediaType, data, ...(name && { name }) },
  ];
}

type Read = string | ImagePart | [line: string, FilePart];

function readBlock(block: McpContent): Read {
  switch (block.type) {
    case 'text':
      return block.text;
    case 'image':
      return { type: 'image', mediaType: block.mimeType, data: block.data };
    case 'audio':
      return `[audio, ${block.mimeType}, not shown]`;
    case 'resource_link':
      return `[resource ${block.name}: ${block.uri}]`;
    case 'resource': {
      const { resource } = block;
      if ('text' in resource) return `[resource ${resource.uri}]\n${resource.text}`;
      return readBlob(resource.uri, resource.mimeType, resource.blob);
    }
    default:
      throw new TypeError(`${preview(block)} is not an MCP content block.`);
  }
}
