import { hashedName } from '../support/names';
import { isRecord } from '../support/objects';
import type { SchemaFormat } from './shapes';

const PORTABLE = /^[A-Za-z_][\w-]{0,63}$/;

const ACCEPTED: Record<SchemaFormat, RegExp> = {
  'openai-chat': PORTABLE,
  'openai-responses': /^[\w-]{1,128}$/,
  anthropic: /^[\w-]{1,128}$/,
  gemini: /^[A-Za-z_][\w.:-]{0,127}$/,
  mcp: /^[\w.-]{1,128}$/,
};

export function portableName(name: string): string {
  return PORTABLE.test(name) ? name : hashedName(name);
}

/** The name that a provider sees. It depends on no other tool, so it never changes. */
export function wireName(name: string, format: SchemaFormat): string {
  return ACCEPTED[format].test(name) ? name : portableName(name);
}

/** What Anthropic takes as the name of a top-level field. */
export const ANTHROPIC_FIELD = /^[\w.-]{1,64}$/;

/** Spells `año` as `a-u00f1o`. It can be undone without the schema, so it needs no table. */
export function escapeField(name: string): string {
  const escape = (unit: string) => `-u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return name.replace(/[^\w.-]|-(?=u[\da-f]{4})/g, escape);
}

export function unescapeField(name: string): string {
  return name.replace(/-u([\da-f]{4})/g, (_, hex: string) =>
    String.fromCharCode(parseInt(hex, 16)),
  );
}

/** Gives `value` itself back unless it is an object with a key that changes. */
export function renameFields<T>(value: T, rename: (name: string) => string): T {
  if (!isRecord(value) || Object.keys(value).every((key) => rename(key) === key)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, one]) => [rename(key), one])) as T;
}
