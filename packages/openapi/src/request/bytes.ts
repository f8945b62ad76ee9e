import { fromByteArray, toByteArray } from 'base64-js';

export const toBase64 = fromByteArray;

export function toBytes(content: string | Uint8Array): Uint8Array {
  return typeof content === 'string' ? new TextEncoder().encode(content) : content;
}

/** Takes either alphabet, with or without padding and line breaks. Damaged text gives nothing. */
export function fromBase64(text: string): Uint8Array | undefined {
  const digits = /^([\w+/-]*)={0,2}$/.exec(text.replace(/\s/g, ''))?.[1];
  if (digits === undefined || digits.length % 4 === 1) return undefined;
  return toByteArray(digits.padEnd(Math.ceil(digits.length / 4) * 4, '='));
}

export function joinBytes(chunks: Uint8Array[]): Uint8Array {
  const joined = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    joined.set(chunk, offset);
    offset += chunk.length;
  }
  return joined;
}
