import {
  type BoundTool,
  type Message,
  rehearseArguments,
  renderValue,
  snapshot,
  type ToolReturn,
  userMessage,
} from '../../../core/src';
import { answered, type Ending } from '../run/result';
import { FINAL_ANSWER, jsonTextOf, readAnswer } from '../toolset/final-answer';
import type { Toolset } from '../toolset/toolset';
import { KWARG } from '../trace/record';
import type { Reply } from './reply';

/** What in a batch may end the run. It is JSON, as it has to outlast a pause of that batch. */
export interface SavedConclusion {
  /** The arguments of the first valid `final_answer`. */
  answer?: unknown;
  /** The first successful call of an `@EndsRun` tool. */
  ends?: { output: string; value: unknown };
}

/** Follows one batch, over any pause, for an ending. */
export class Conclusion {
  readonly #saved: SavedConclusion;
  /** The calls that ended since the last pause have their real values. */
  #answer: ToolReturn | undefined;
  #ends: ToolReturn | undefined;

  constructor(
    private readonly tools: Toolset,
    results: readonly ToolReturn[],
    earlier?: SavedConclusion,
  ) {
    const saved = (this.#saved = { ...earlier });
    for (const result of results) {
      const { ok, meta } = result;
      if (!ok) continue;
      if (tools.isFinalAnswer(meta.toolName)) {
        if (saved.answer === undefined) [this.#answer, saved.answer] = [result, meta.arguments];
      } else if (!saved.ends && tools.get(meta.toolName)?.endsRun) {
        [this.#ends, saved.ends] = [result, storable(result)];
      }
    }
  }

  save(): SavedConclusion | undefined {
    return this.isReached ? this.#saved : undefined;
  }

  get isReached(): boolean {
    return this.#saved.answer !== undefined || this.#saved.ends !== undefined;
  }

  /** The ending, or what to tell the model. An answer stands only if the batch went as it asked. */
  async draw(wentAsAsked: boolean): Promise<Ending | string> {
    const { answer, ends } = this.#saved;
    const { answerTool } = this.tools;
    if (answer !== undefined && answerTool && wentAsAsked) {
      if (this.#answer) return typed(this.#answer.origin);
      const read = await rehearseArguments(answerTool, answer);
      if (read.problem === undefined) return typed(read.value);
    }
    if (!ends) return `You answered before you saw these results. Call ${FINAL_ANSWER} again.`;

    const value = this.#ends ? this.#ends.origin : ends.value;
    const ending = { ...answered(ends.output), storedValue: ends.value };
    if (!answerTool) return { ...ending, value };
    // The value of a chain with `output` always has that type.
    const read = await readAnswer(answerTool, jsonTextOf(value));
    return read.problem === undefined ? { ...ending, value: read.value } : answered(ends.output);
  }
}

/** The ending of a chain with `output` whose reply has no call, or what to tell the model. */
export async function concludeFromText(tool: BoundTool, reply: Reply): Promise<Ending | string> {
  const again = `Give your answer by calling ${FINAL_ANSWER}.`;
  if (reply.finish === 'length') return `Your reply was cut off. ${again}`;
  const read = await readAnswer(tool, reply.text);
  if (read.problem === undefined) return typed(read.value);
  const looksLikeJson = /^\s*(```|[[{])/.test(reply.text);
  return looksLikeJson ? `That is not a valid answer: ${read.problem}. ${again}` : again;
}

/** It has the user's role, since it may quote the model, whose words get no more weight by that. */
export function correction(text: string): Message {
  return { ...userMessage(text), additionalKwargs: { [KWARG.correction]: 'true' } };
}

function typed(value: unknown): Ending {
  const output = jsonTextOf(value);
  return { ...answered(output), value, storedValue: JSON.parse(output) };
}

/** A raw value may hold what a hook hid, so it is kept only if the text shows all of it. */
function storable({ origin, data, fullText, resultForLlm }: ToolReturn) {
  const output = fullText ?? resultForLlm;
  return { output, value: data ?? (isShownAs(output, origin) ? parsed(output, origin) : output) };
}

function isShownAs(text: string, value: unknown): boolean {
  try {
    return renderValue(value) === text;
  } catch {
    return false;
  }
}

function parsed(text: string, value: unknown): unknown {
  return typeof value === 'object' && /^[[{]/.test(text) ? JSON.parse(text) : snapshot(value);
}
