import { isRecord } from '../../../core/src';

type Fields = Record<string, unknown>;

/** Fields that are known to hold running text, in which a piece may equal the one before. */
const PROSE = /^(content|refusal|text|summary|thinking|reasoning(_content|_text)?)$/;

/** Joins a stream's pieces of one object, whatever fields a server has put in them. */
export function joinFields(pieces: readonly Fields[]): Fields {
  const names = new Set(pieces.flatMap((piece) => Object.keys(piece)));
  return Object.fromEntries(
    [...names].map((name) => [
      name,
      join(
        name,
        pieces.map((piece) => piece[name]),
      ),
    ]),
  );
}

function join(name: string, given: unknown[]): unknown {
  const pieces = given.filter((piece) => piece !== null && piece !== undefined);
  if (pieces.length <= 1) return pieces[0] ?? null;
  if (pieces.every(isRecord)) return joinFields(pieces);
  if (pieces.some(Array.isArray)) return joinItems(pieces.flatMap(asItems));
  if (pieces.some((piece) => typeof piece !== 'string')) return pieces.at(-1);
  const filled = pieces.filter(Boolean);
  // A label, such as a type or an id, is repeated on each piece.
  const isLabel = !PROSE.test(name) && new Set(filled).size === 1;
  return isLabel ? filled[0] : filled.join('');
}

/** Content may come now as text and now as a list of parts. */
function asItems(piece: unknown): unknown[] {
  if (Array.isArray(piece)) return piece;
  return piece ? [{ type: 'text', text: piece }] : [];
}

function joinItems(items: unknown[]): unknown[] {
  const runs: unknown[][] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run && continues(run, item)) run.push(item);
    else runs.push([item]);
  }
  return runs.map((run) => (run.length > 1 ? joinFields(run as Fields[]) : run[0]));
}

/** Only prose comes in pieces, and its signature ends it. Any other item comes whole. */
function continues(run: unknown[], item: unknown): boolean {
  const [first, last] = [run[0], run.at(-1)];
  if (!isRecord(first) || !isRecord(last) || !isRecord(item) || last.signature) return false;
  const isProse = ['text', 'summary', 'thinking'].some((name) => name in first);
  const agrees = (name: string) => (item[name] ?? first[name]) === (first[name] ?? item[name]);
  return isProse && ['type', 'index', 'id'].every(agrees);
}
