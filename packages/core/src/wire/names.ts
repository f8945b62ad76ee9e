import { hashedName } from '../declare/names';
import type { SchemaFormat } from './formats';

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
