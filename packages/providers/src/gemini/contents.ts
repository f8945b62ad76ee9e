import type { Content, Part } from '@google/genai' with { 'resolution-mode': 'import' };
import { type CallResult, imageCaption } from '../../../kit/src';
import { GEMINI } from '../shared/formats';
import type { OpaqueData } from '../shared/opaque';
import type { Dialogue } from '../shared/system-text';
import type { Exchange } from '../shared/turns';

/** Google's documented stand-in for the signature of a call that Gemini did not make. */
const NO_SIGNATURE = 'skip_thought_signature_validator';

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
    if (turn.role === 'user') {
      const parts = turn.parts.map((one) =>
        one.type === 'text' ? { text: one.text } : GEMINI.writeImage(one),
      );
      return [{ role: 'user', parts }];
    }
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

function resultContents(results: CallResult[], resultsTakeImages: boolean): Content[] {
  const contents: Content[] = GEMINI.writeResults(results);
  if (resultsTakeImages) return contents;
  const moved = results.flatMap((result, index): Part[] => {
    const response = contents[0]?.parts?.[index]?.functionResponse ?? {};
    const images = response.parts ?? [];
    delete response.parts;
    return images.length > 0 ? [{ text: imageCaption(result) }, ...images] : [];
  });
  return moved.length > 0 ? [...contents, { role: 'user', parts: moved }] : contents;
}
