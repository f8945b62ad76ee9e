import { isRecord } from '../support/objects';
import { clip, messageOf, utf8Length } from '../support/text';
import type { ToolRepair } from '../types/tool-return';
import { copyValue } from './copy-value';
import { parseJson } from './json-text';
import { ArgumentFault, type ArgumentLimits, DEFAULT_LIMITS, tooManyBytes } from './limits';
import { mendText } from './mend-text';

/** The settings and the notes of one call's reading. */
export interface Reading {
  readonly limits: ArgumentLimits;
  readonly repair: boolean;
  repairs: ToolRepair[] | undefined;
}

/** Turns JSON text or a parsed value into a value of our own, or throws an `ArgumentFault`. */
export function readArguments(raw: unknown, reading: Reading): unknown {
  if (raw === undefined) return {};
  const value = typeof raw === 'string' ? readText(raw, reading) : copyValue(raw, reading.limits);
  if (typeof value !== 'string' || !reading.repair) return value;

  const inner = parseEncoded(value, reading.limits, 0);
  if (!isRecord(inner)) return value;
  (reading.repairs ??= []).push({ kind: 'double_encoded', path: '' });
  return inner;
}

/** The object that these arguments are read as by default, or nothing if they are refused. */
export function mendedArguments(raw: unknown): Record<string, unknown> | undefined {
  try {
    const value = readArguments(raw, { limits: DEFAULT_LIMITS, repair: true, repairs: undefined });
    return isRecord(value) ? value : undefined;
  } catch (error) {
    if (error instanceof ArgumentFault) return undefined;
    throw error;
  }
}

/** The value that a string spells in JSON, or `undefined` if it spells none. */
export function parseEncoded(text: string, limits: ArgumentLimits, depth: number): unknown {
  try {
    return parseJson(text, limits, depth);
  } catch (error) {
    if (error instanceof ArgumentFault) throw error;
    return undefined;
  }
}

function readText(text: string, reading: Reading): unknown {
  const { limits } = reading;
  // One UTF-16 unit is at most three bytes, so most texts need no counting.
  if (text.length * 3 > limits.maxBytes && utf8Length(text) > limits.maxBytes) {
    throw tooManyBytes(limits);
  }
  try {
    return parseJson(text, limits);
  } catch (error) {
    if (error instanceof ArgumentFault) throw error;
    return readBrokenText(text, error, reading);
  }
}

function readBrokenText(text: string, syntaxError: unknown, reading: Reading): unknown {
  if (reading.repair && text.trim() === '') {
    reading.repairs = [{ kind: 'empty_text', path: '' }];
    return {};
  }
  const mended = mendText(text);
  if (mended.isCutOff) {
    const message =
      'The arguments are cut off: their JSON does not end. Send the whole call again.';
    throw new ArgumentFault('invalid_json', message);
  }
  const value = reading.repair ? parseEncoded(mended.text, reading.limits, 0) : undefined;
  if (value === undefined || mended.kinds.size === 0) {
    const detail = clip(messageOf(syntaxError), 200);
    const message = `The arguments are not valid JSON (${detail}). Send one JSON object.`;
    throw new ArgumentFault('invalid_json', message);
  }
  reading.repairs = Array.from(mended.kinds, (kind) => ({ kind, path: '' }));
  return value;
}
