import { kindOf } from '../support/kinds';
import { isRecord, setOwn } from '../support/objects';

/**
 * A JSON copy of validated arguments, which may hold instances, dates and maps. A field that has
 * no JSON, such as a client that an interceptor added, is left out.
 */
export function snapshot(value: unknown): unknown {
  if (!isRecord(value) || kindOf(value) !== 'Object') return jsonOf(value);
  const copy: Record<string, unknown> = {};
  for (const key of Object.keys(value)) {
    const field = jsonOf(value[key]);
    if (field !== undefined) setOwn(copy, key, field);
  }
  return copy;
}

function jsonOf(value: unknown): unknown {
  try {
    return JSON.parse(JSON.stringify(value, (_, part: unknown) => spell(part)));
  } catch {
    return undefined;
  }
}

function spell(value: unknown): unknown {
  if (typeof value === 'bigint') return String(value);
  if (kindOf(value) === 'Map') return Object.fromEntries(value as Map<string, unknown>);
  return kindOf(value) === 'Set' ? [...(value as Set<unknown>)] : value;
}
