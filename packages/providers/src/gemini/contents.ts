import type { Content, Part } from '@google/genai' with { 'resolution-mode': 'import' };
import { type ContentPart, type FilePart, preview } from '../../../core/src';
import { type CallResult, imageCaption, isPdf } from '../../../kit/src';
import { GEMINI } from '../shared/formats';
import type { OpaqueData } from '../shared/opaque';
import type { Dialogue } from '../shared/system-text';
import { withoutNoteTags } from '../shared/notes';
import type { Exchange } from '../shared/turns';

/** Google's documented stand-in for the signature of a call that Gemini did not make. */
const NO_SIGNATURE = 'skip_thought_signature_validator';

const AUDIO = /^audio\/(x-)?(wav|mp3|mpeg|mpga|mp4|m4a|aiff|aac|ogg|opus|flac|webm)$/;
const VIDEO = /^video\/(mp4|mpeg|mpg|mov|quicktime|avi|x-flv|webm|wmv|3gpp)$/;

export const readsFile = (file: FilePart) =>
  isPdf(file) || AUDIO.test(file.mediaType) || VIDEO.test(file.mediaType);

/** The Gemini API has no field for a file's name. */
const namesOf = (part: ContentPart) =>
  part.type === 'file' && part.name
    ? [withoutNoteTags(`[Attached: ${preview(part.name, 200)}]`)]
    : [];

const toParts = (part: ContentPart): Part[] =>
  part.type === 'text'
    ? [{ text: part.text }]
    : [...namesOf(part).map((text) => ({ text })), GEMINI.writeImage(part)];

const isBareText = (part: Part | undefined) =>
  part?.text !== undefined && Object.keys(part).length === 1;

/** The parts worth sending back, if they say more than the text and the calls do. */
export function keepParts(parts: Part[]): Part[] | undefined {
  const kept: Part[] = [];
  for (const part of parts) {
    if (part.thought && !part.thoughtSignature) continue;
    const [last, id] = [kept.at(-1), part.functionCall?.id];
    // A call keeps only its place, its signature, and its id if it had one.
    if (part.functionCall) kept.push({ ...part, functionCall: id ? { id } : {} });
    else if (last && isBareText(last) && isBareText(part)) last.text += part.text ?? '';
    else if (!isBareText(part) || part.text) kept.push({ ...part });
  }
  return kept.every(isBareText) ? undefined : kept;
}

export function toContents(
  turns: Dialogue['turns'],
  opaque: OpaqueData<Part[]>,
  resultsTakeImages: boolean,
): Content[] {
  return turns.flatMap((turn): Content[] => {
    if (turn.role === 'user') return [{ role: 'user', parts: turn.parts.flatMap(toParts) }];
    const parts = replyParts(turn, opaque.open(turn.message));
    const calls = parts.flatMap(({ functionCall }) => functionCall ?? []);
    // Only an id that Gemini gave is echoed: some of its endpoints refuse the field.
    const results = turn.results.map((result, index) => ({ ...result, callId: calls[index]?.id }));
    return [{ role: 'model', parts }, ...resultContents(results, resultsTakeImages)];
  });
}

function replyParts({ text, calls }: Exchange, kept: Part[] | undefined): Part[] {
  const places: Part[] = kept ?? [
    ...(text ? [{ text }] : []),
    ...calls.map(() => ({ functionCall: {} })),
  ];
  let position = 0;
  return places.map((part) => {
    const call = part.functionCall && calls[position++];
    if (!call) return part;
    return {
      ...(position === 1 && { thoughtSignature: NO_SIGNATURE }),
      ...part,
      functionCall: { ...part.functionCall, name: call.name, args: call.input },
    };
  });
}

/** What a function's response cannot hold follows it, in a turn of its own. */
function resultContents(results: CallResult[], resultsTakeImages: boolean): Content[] {
  const fits = ({ mediaType }: { mediaType: string }) =>
    resultsTakeImages && /^image\/(png|jpeg|webp)$|^application\/pdf$/.test(mediaType);
  const moved: Part[] = [];
  const held = results.map((result) => {
    const { images, files = [] } = result;
    const isMoved = (part: (typeof images | typeof files)[number]) =>
      !fits(part) && (part.type === 'file' || !GEMINI.imageRefusal(part));
    const outside = [...images, ...files].filter(isMoved);
    if (outside.length > 0) moved.push({ text: imageCaption(result) }, ...outside.flatMap(toParts));
    const inside = files.filter(fits);
    const text = [result.text, ...inside.flatMap(namesOf)].join('\n');
    return { ...result, text, images: images.filter((one) => !isMoved(one)), files: inside };
  });
  const contents: Content[] = GEMINI.writeResults(held);
  return moved.length > 0 ? [...contents, { role: 'user', parts: moved }] : contents;
}
