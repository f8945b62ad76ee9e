import { unlessAborted } from '../support/abort';
import { MAX_TIMER_MS } from '../support/options';
import { preview } from '../support/text';

/**
 * Gives one embedding for each text, in order and all of one size.
 *
 * A tool's name and description are embedded once, in batches of 64, by the first `find` that could
 * give it. Only the first 2,000 characters of a text are embedded. Registries with the same
 * function share the embeddings, in memory.
 *
 * If the function throws, gives malformed embeddings or takes over `embedTimeoutMs`, the search
 * goes by words. The registry warns once for each outage.
 */
export type Embed = (texts: string[]) => Promise<readonly ArrayLike<number>[]>;

/** An embedding of length 1, or all zeros. */
export type Vector = Float32Array;

export interface EmbedLimits {
  timeoutMs: number;
  /** How many numbers each embedding must have. */
  size?: number;
  signal?: AbortSignal | undefined;
}

/** One call of the user's function, which rejects unless the answer is timely and sound. */
export async function embedChecked(
  embed: Embed,
  texts: readonly string[],
  { timeoutMs, size, signal }: EmbedLimits,
): Promise<Vector[]> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<never>((_, reject) => {
    const giveUp = () => reject(new Error(`no answer in ${timeoutMs} ms (embedTimeoutMs)`));
    timer = setTimeout(giveUp, Math.min(timeoutMs, MAX_TIMER_MS));
  });
  try {
    const answer: unknown = await abortable(Promise.race([embed([...texts]), late]), signal);
    if (!Array.isArray(answer) || answer.length !== texts.length) {
      const got = Array.isArray(answer) ? answer.length : preview(answer);
      throw new Error(`expected a list of ${texts.length} embeddings, but got ${got}`);
    }
    return Array.from(answer, (embedding) => requireSize(toVector(embedding), size));
  } finally {
    clearTimeout(timer);
  }
}

/** Settles as `work` does, or rejects with the signal's reason as soon as it aborts. */
export async function abortable<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  const outcome = await (signal ? unlessAborted(work, signal, () => undefined) : work);
  signal?.throwIfAborted();
  return outcome as T;
}

export function requireSize(vector: Vector, size = vector.length): Vector {
  if (vector.length === size) return vector;
  throw new Error(`a tool's embedding has ${vector.length} numbers, and the query's has ${size}`);
}

function toVector(embedding: unknown): Vector {
  const numbers = Array.from(Object(embedding) as ArrayLike<number>);
  if (numbers.length === 0 || !numbers.every(Number.isFinite)) {
    throw new Error(`an embedding must be a list of finite numbers, but got ${preview(embedding)}`);
  }
  const length = Math.sqrt(numbers.reduce((sum, number) => sum + number * number, 0)) || 1;
  return new Float32Array(numbers.map((number) => number / length));
}

export function cosine(a: Vector, b: Vector): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] as number) * (b[at] as number);
  return sum;
}
