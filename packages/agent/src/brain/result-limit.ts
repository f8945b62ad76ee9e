import type { Message, ToolMessage } from '../../../core/src';
import { KWARG } from '../trace/record';

/** In characters. A turn must fit in one JavaScript string, with room for the escapes of JSON. */
const MAX_RESULT_CHARS = 64_000_000;
const MAX_TURN_CHARS = 200_000_000;
/** A result this short takes no more room than its refusal would. */
const REFUSAL_CHARS = 1000;

/** Keeps results that are too large out of the store, where they would block the conversation. */
export class ResultLimit {
  /** About the first result that was refused. */
  refusal: Error | undefined;
  /** By id, each record met so far, with the reason if it was refused. */
  readonly #verdicts = new Map<string, string | undefined>();
  #turnChars = 0;

  /** What the store has for the turn already stays, whatever its size. */
  constructor(stored: readonly Message[]) {
    for (const record of stored) {
      this.#verdicts.set(record.id, undefined);
      this.#turnChars += charsIn(record);
    }
  }

  /** The record itself, or an error in its place. */
  admit(record: Message): Message {
    if (record.role !== 'tool') return record;
    if (!this.#verdicts.has(record.id)) this.#verdicts.set(record.id, this.#judge(record));
    const why = this.#verdicts.get(record.id);
    if (why === undefined) return record;
    const { [KWARG.fullText]: _, ...kept } = record.additionalKwargs ?? {};
    return {
      ...record,
      content: `Error: The tool ran, but its result was not kept. ${why}`,
      isError: true,
      additionalKwargs: { ...kept, [KWARG.errorCode]: 'too_large' },
    };
  }

  #judge(result: ToolMessage): string | undefined {
    const chars = charsIn(result);
    const fits = chars <= REFUSAL_CHARS || this.#turnChars + chars <= MAX_TURN_CHARS;
    if (fits && chars <= MAX_RESULT_CHARS) return void (this.#turnChars += chars);
    const why =
      chars > MAX_RESULT_CHARS
        ? `It has ${chars} characters, and a stored result may have ${MAX_RESULT_CHARS}.`
        : `With its ${chars} characters, this turn's results would pass ${MAX_TURN_CHARS}.`;
    const message = `The result of ${result.toolCallId} is too large to store. ${why} Return a reference to the data instead.`;
    this.refusal ??= Object.assign(new RangeError(message), { code: 'too_large' });
    return why;
  }
}

function charsIn(value: unknown): number {
  if (typeof value === 'string') return value.length;
  if (typeof value !== 'object' || value === null) return 0;
  return Object.values(value).reduce<number>((sum, member) => sum + charsIn(member), 0);
}
