import { type ChatCall, parseObject } from './chat-reply';
import { joinFields } from './join-pieces';

export interface Fragment {
  index?: number | null;
  id?: string | null;
  function?: { name?: string | null; arguments?: unknown } | null;
  [field: string]: unknown;
}

interface Piece {
  index: number | undefined;
  id: string;
  name: string;
  args: string;
}

interface Draft {
  id: string;
  name: string;
  args: string[];
  others: Record<string, unknown>[];
}

/**
 * Joins a stream's fragments into calls. Servers omit, reuse or change indexes and ids, and split or
 * repeat any field. In doubt fragments are joined: a wrong join fails its checks, but a wrong split
 * could run a call that the model never made.
 */
export class CallJoiner {
  readonly #drafts: Draft[] = [];
  readonly #latest = new Map<number | undefined, Draft>();

  /** The offered tools' names tell a part of a name from a whole one. */
  constructor(private readonly offered: readonly string[]) {}

  add({ index, id, function: named, ...others }: Fragment): void {
    const given = named?.arguments ?? '';
    const args = typeof given === 'string' ? given : JSON.stringify(given);
    const piece = { index: index ?? undefined, id: id ?? '', name: named?.name ?? '', args };
    const draft = this.#continuedBy(piece) ?? this.#start();
    this.#latest.set(piece.index, draft).set(undefined, draft);

    // Once arguments flow, another id is not the rest of the first, but one made for the fragment.
    const isInHeader = args === '' && draft.args.length === 0;
    if (draft.id === '' || isInHeader) draft.id = extend(draft.id, piece.id);
    const isRest = this.#isRestOfName(draft, piece);
    draft.name = isRest ? draft.name + piece.name : extend(draft.name, piece.name);
    if (args !== '') draft.args.push(args);
    draft.others.push(others);
  }

  calls(): ChatCall[] {
    const drafts: Draft[] = [];
    for (const draft of this.#drafts) {
      const last = drafts.at(-1);
      // Some servers give each fragment of a call an index of its own.
      const isNamedAlike = draft.id !== '' && draft.id === last?.id && draft.name === last.name;
      if (last && isNamedAlike && joinArguments(last.args) === joinArguments(draft.args)) continue;
      if (last && (draft.name === '' || isNamedAlike) && !isWhole(last))
        last.args.push(...draft.args);
      else if (draft.name !== '' || draft.args.length > 0) drafts.push(draft);
    }
    return drafts.map(({ id, name, args, others }) => ({
      ...joinFields(others),
      ...(id && { id }),
      function: { name, arguments: joinArguments(args) },
    }));
  }

  #continuedBy(piece: Piece): Draft | undefined {
    const { index, id, name, args } = piece;
    const latest = this.#latest.get(index);
    const sameId = id ? this.#drafts.findLast((draft) => draft.id === id) : undefined;
    if (name === '') {
      // The next call may open with nothing but its id.
      const isHeader = id !== '' && args === '' && !sameId && latest?.id && isWhole(latest);
      return isHeader ? undefined : latest?.id === id ? latest : (sameId ?? latest);
    }
    const before = latest ?? this.#drafts.at(-1);
    if (before && this.#isRestOfName(before, piece)) return before;
    if (latest === undefined || latest.name === '') return latest;

    const hasOtherId = id !== '' && latest.id !== '' && id !== latest.id;
    if (hasOtherId) {
      if (sameId?.name === name && !isWhole(sameId)) return sameId;
      const goesOn = name === latest.name && args !== '' && index !== undefined && !isWhole(latest);
      return goesOn ? latest : undefined;
    }
    return this.#startsAnother(latest, piece) ? undefined : latest;
  }

  /** For a named fragment whose index and id do not tell it from the call before. */
  #startsAnother(latest: Draft, { index, id, name, args }: Piece): boolean {
    if (name !== latest.name) {
      if (isWhole(latest)) return true;
      const areTwoTools = this.offered.includes(name) && this.offered.includes(latest.name);
      const isOneName = name.startsWith(latest.name) || this.offered.includes(latest.name + name);
      return areTwoTools && !isOneName;
    }
    if (!isWhole(latest)) return false;
    if (args === '') return id === '' && index === undefined;
    // Under one id, the same arguments again are a summary, and `{}` is a placeholder.
    return id === '' || !(args === '{}' || ['{}', args].includes(joinArguments(latest.args)));
  }

  /** Whether the two spell an offered name, or its start, and are not each a name already. */
  #isRestOfName(draft: Draft, { id, name }: Piece): boolean {
    const { offered } = this;
    if (name === '' || draft.name === '') return false;
    if (id !== '' && id !== draft.id && draft.args.length > 0) return false;
    if (offered.includes(draft.name) && offered.includes(name)) return false;
    return offered.some((one) => one.startsWith(draft.name + name));
  }

  #start(): Draft {
    const draft = { id: '', name: '', args: [], others: [] };
    this.#drafts.push(draft);
    return draft;
  }
}

/** A piece is either all of the text so far, or what follows it. */
const extend = (text: string, piece: string) => (piece.startsWith(text) ? piece : text + piece);

const isWhole = ({ args }: Draft) => parseObject(joinArguments(args)) !== undefined;

/** Besides plain pieces, servers send `{}` as a placeholder, all so far each time, or all again. */
function joinArguments(pieces: string[]): string {
  const [plain, last = ''] = [pieces.join(''), pieces.at(-1)];
  if (pieces.length < 2 || !plain.trimEnd().endsWith('}') || parseObject(plain)) return plain;
  if (pieces[0] === '{}') return joinArguments(pieces.slice(1));
  const earlier = pieces.slice(0, -1);
  if (last === '{}' && parseObject(earlier.join(''))) return earlier.join('');
  const isRepeat = earlier.join('') === last || earlier.every((piece) => last.startsWith(piece));
  return isRepeat && parseObject(last) ? last : plain;
}
