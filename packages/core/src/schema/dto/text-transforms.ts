import { isThenable } from '../../support/maybe-async';
import { isRecord } from '../../support/objects';
import type { JsonSchema } from '../json-schema';
import { dtoLibraries } from './libraries';
import { type DtoField, isNested } from './metadata';
import { type DtoClass, PLAIN_TO_CLASS } from './transformer';

/** What a field would hold if it were sent this value, or `undefined` if its transform throws. */
type Trial = (sent: unknown) => unknown;

const FLAGS = [
  ['true', 'false'],
  ['1', '0'],
  ['yes', 'no'],
  ['on', 'off'],
  ['Y', 'N'],
] as const;

export function trialOf(dto: DtoClass, field: DtoField, siblings: object = {}): Trial {
  const executor = new (dtoLibraries().transformer.TransformOperationExecutor)(PLAIN_TO_CLASS, {});
  const { key, property, declared } = field;
  return (sent) => {
    try {
      const source = { ...siblings, [key]: sent };
      const given = declared ? executor.transform(undefined, sent, declared) : sent;
      const held = executor.applyCustomTransformations(
        given,
        dto,
        property,
        source,
        PLAIN_TO_CLASS,
      );
      if (isThenable(held)) held.then(undefined, () => undefined);
      return held;
    } catch {
      return undefined;
    }
  };
}

/** The words for true and false that the transform tells apart. One that negates has none. */
const flagsOf = (trial: Trial) =>
  FLAGS.find(([yes, no]) => trial(yes) === true && trial(no) === false);

const sizeOf = (value: unknown) =>
  Array.isArray(value) || isRecord(value) ? Object.keys(value).length : 0;

const isLost = (sent: object, held: unknown) =>
  sizeOf(sent) > 0 && (!held || (typeof held === 'object' && isEmptyOrWrapped(sent, held)));

function isEmptyOrWrapped(sent: object, held: object): boolean {
  if (!Array.isArray(held)) return held.constructor === Object && sizeOf(held) === 0;
  const isFlatList = Array.isArray(sent) && !sent.some(Array.isArray);
  return held.length === 0 || (isFlatList && held.length === 1 && Array.isArray(held[0]));
}

/**
 * The text to send in place of `sent`, if a transform that was written for a query string lost the
 * value, and would keep it as text. A deliberate change treats both forms alike.
 */
export function textInPlaceOf(sent: unknown, held: unknown, trial: Trial): string | undefined {
  if (typeof sent === 'boolean') return held === sent ? undefined : flagsOf(trial)?.[sent ? 0 : 1];
  if (typeof sent === 'number') {
    return sent !== 0 && !held && trial(String(sent)) === sent ? String(sent) : undefined;
  }
  if (typeof sent !== 'object' || sent === null || !isLost(sent, held)) return undefined;
  const texts = [JSON.stringify(sent)];
  if (Array.isArray(sent) && sent.every((item) => typeof item !== 'object')) {
    // A filter may drop `0` and keep `"0"`.
    if (!isLost(sent, trial(sent.map(String)))) return undefined;
    texts.unshift(sent.join(','));
  }
  return texts.find((text) => {
    const read = trial(text);
    const isUnread = Array.isArray(read) && read[0] === text && text !== String(sent);
    return sizeOf(read) === sizeOf(sent) && !isUnread;
  });
}

/** A flag or a list whose transform reads only text is shown as that text. */
export function asTextIfNeeded(dto: DtoClass, field: DtoField, schema: JsonSchema): JsonSchema {
  if (!field.isTransformed || field.rules.some(isNested)) return schema;
  const trial = trialOf(dto, field);
  const textFor = (sent: unknown) => textInPlaceOf(sent, trial(sent), trial);
  const { title, description, deprecated, items } = schema;
  const text = { type: 'string', title, description, deprecated } as JsonSchema;

  if (schema.type === 'boolean') {
    const flags = (textFor(true) ?? textFor(false)) && flagsOf(trial);
    if (!flags) return schema;
    const initial = typeof schema.default === 'boolean' && flags[schema.default ? 0 : 1];
    return { ...text, enum: [...flags], ...(initial && { default: initial }) };
  }
  if (schema.type !== 'array') return schema;
  const choices = isRecord(items) ? items.enum : undefined;
  const example = textFor(choices?.slice(0, 2) ?? [1, 2]);
  if (example === undefined) return schema;
  const form = example.startsWith('[') ? 'A JSON array, as text' : 'A comma-separated list';
  const kind = choices?.join(', ') ?? (isRecord(items) ? items.type : undefined);
  const hint = kind === undefined ? `${form}.` : `${form} (each item: ${String(kind)}).`;
  return { ...text, description: description ? `${description} ${hint}` : hint };
}
