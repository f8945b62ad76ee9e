import type { Part, PartialArg } from '@google/genai' with { 'resolution-mode': 'import' };

type Key = string | number;
type Holder = Record<Key, unknown>;

const STEP = /\.([^.[]+)|\[(\d+)\]|\['((?:[^'\\]|\\.)*)'\]|\["((?:[^"\\]|\\.)*)"\]/gy;

/**
 * Joins the calls that Vertex streams piece by piece, under `streamFunctionCallArguments`.
 * It gives nothing if a call was left unfinished, or a piece has no place.
 */
export function joinCalls(parts: Part[]): Part[] | undefined {
  const joined: Part[] = [];
  let open: Part | undefined;
  for (const part of parts) {
    if (!part.functionCall) {
      joined.push(part);
      continue;
    }
    const { partialArgs = [], willContinue, ...call } = part.functionCall;
    const isSame = call.id !== undefined && call.id === open?.functionCall?.id;
    if (open && call.name && !isSame) return undefined;
    // An empty piece may follow a call that had already ended.
    if (!open && !call.name && partialArgs.length === 0) continue;
    if (!open) joined.push((open = {}));
    const args = { ...open.functionCall?.args, ...call.args };
    Object.assign(open, part, { functionCall: { ...open.functionCall, ...call, args } });
    if (!open.functionCall?.name || !partialArgs.every((one) => place(args, one))) return undefined;
    if (!willContinue) open = undefined;
  }
  return open ? undefined : joined;
}

function place(args: Holder, piece: PartialArg): boolean {
  const keys = keysOf(piece.jsonPath ?? '');
  let holder: unknown = args;
  for (const [depth, key] of keys.entries()) {
    if (!canHold(holder, key)) return false;
    const held = Object.hasOwn(holder, key) ? holder[key] : undefined;
    const next = keys[depth + 1];
    const value =
      next === undefined ? valueOf(piece, held) : (held ?? (typeof next === 'number' ? [] : {}));
    // Defined and not assigned, so that "__proto__" is a field like any other.
    const field = { value, enumerable: true, writable: true, configurable: true };
    if (value !== undefined) Object.defineProperty(holder, key, field);
    holder = value;
  }
  return keys.length > 0;
}

function canHold(holder: unknown, key: Key): holder is Holder {
  if (Array.isArray(holder)) return typeof key === 'number' && key <= holder.length;
  return typeof holder === 'object' && holder !== null && typeof key === 'string';
}

function valueOf(piece: PartialArg, held: unknown): unknown {
  const { stringValue: text, numberValue, boolValue } = piece;
  if (text !== undefined) return typeof held === 'string' ? held + text : text;
  return numberValue ?? boolValue ?? ('nullValue' in piece ? null : held);
}

/** The steps of a path such as `$.stops[0]['post code']`, or none if it is no such path. */
function keysOf(path: string): Key[] {
  const steps = [...path.slice(1).matchAll(STEP)];
  if (`$${steps.map(([step]) => step).join('')}` !== path) return [];
  return steps.map(([, name, index, single, double]) =>
    index ? Number(index) : (name ?? (single ?? double ?? '').replace(/\\(.)/g, '$1')),
  );
}
