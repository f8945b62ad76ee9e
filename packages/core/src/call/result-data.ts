// Keeps a result's `data` true to its text, so that it never shows what a hook has hidden.
import type { Returns } from '../schema/returns';
import type { ToolReturn, ToolSuccess } from '../types/tool-return';
import { declaredPart } from './declared-part';
import { isTextOf, renderValue } from './render-value';

/** A result as its tool gave it. The result itself will not do, as a hook may edit it in place. */
export type Vouched = Pick<ToolReturn, 'origin' | 'resultForLlm' | 'data'>;

/** Data that came with the tool's own words, which a cache may give again in a later call. */
const worded = new WeakMap<object, Vouched>();

export function vouchFor({ origin, resultForLlm, data }: ToolReturn, isWorded: boolean): Vouched {
  const vouched = { origin, resultForLlm, data };
  if (isWorded && isComposite(data)) worded.set(data, vouched);
  return vouched;
}

/** A hook's result, with the `data` that its text bears out. */
export function withTrueData(
  result: ToolReturn,
  returns: Returns | undefined,
  own: Vouched | undefined,
): ToolReturn {
  const { origin, resultForLlm: text, data } = result;
  const isAsGiven = (given: Vouched | undefined) =>
    given?.resultForLlm === text && given.data === data && Object.is(given.origin, origin);
  if (!result.ok) return data === undefined ? result : withData(result, undefined);
  if (isAsGiven(own) || (isComposite(data) && isAsGiven(worded.get(data)))) return result;

  // A hook that gives a value of its own has it rendered whole.
  if (returns && isComposite(origin) && isTextOf(origin, text)) {
    return showing(result, returns, declaredPart(returns, origin));
  }
  // A number may stand in any text by chance.
  const isShown =
    (isComposite(data) || typeof data === 'string') && text.includes(renderValue(data));
  return isShown ? result : withData(result, returns && dataIn(text, returns));
}

/** Shows the declared part in place of the whole, unless the value has nothing of the schema's. */
export function showing(result: ToolSuccess, returns: Returns, json: unknown): ToolSuccess {
  const fits = returns.fits(json);
  const resultForLlm = fits || isFilled(json) ? renderValue(json) : result.resultForLlm;
  return withData({ ...result, resultForLlm }, fits ? json : undefined);
}

/** The declared part of what a text holds, if that fits. */
export function dataIn(text: string, returns: Returns): unknown {
  if (returns.fits(text)) return text;
  const json = declaredPart(returns, parsed(text), true);
  return returns.fits(json) ? json : undefined;
}

export function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function withData<Result extends ToolReturn>(result: Result, data: unknown): Result {
  const { data: _, ...rest } = result;
  return (data === undefined ? rest : { ...rest, data }) as Result;
}

const isComposite = (value: unknown): value is object =>
  typeof value === 'object' && value !== null;

export const isFilled = (json: unknown) => isComposite(json) && Object.keys(json).length > 0;
