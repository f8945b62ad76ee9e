import { clip, getOwn, isRecord, preview, toArray } from '../../../core/src';
import { isSame, type RecordedMessage, type RecordedRequest, sharedStart } from './format';

const SHOWN_CHARS = 200;
const CHARS_BEFORE_CHANGE = 60;

/** Says how two requests differ: the first change in each of their parts. Empty if they do not. */
export function differences(recorded: RecordedRequest, now: RecordedRequest): string[] {
  return [
    inTools(recorded.tools, now.tools),
    inValue('The tool choice', recorded.toolChoice, now.toolChoice),
    inValue('The stop texts', recorded.stop, now.stop),
    inMessages(recorded.messages, now.messages),
  ].filter((difference) => difference !== undefined);
}

function inTools(recorded: RecordedRequest['tools'], now: RecordedRequest['tools']) {
  const [before, after] = [recorded.map(({ name }) => name), now.map(({ name }) => name)];
  if (isSame(before, after)) {
    const at = sharedStart(recorded, now);
    return inValue(`The tool ${before[at]}`, recorded[at], now[at]);
  }
  const gone = before.filter((name) => !after.includes(name));
  const added = after.filter((name) => !before.includes(name));
  return gone.length + added.length === 0
    ? pair('The order of the tools', before.join(', '), after.join(', '))
    : pair(
        'The tools that only one side has',
        gone.join(', ') || undefined,
        added.join(', ') || undefined,
      );
}

function inMessages(recorded: RecordedMessage[], now: RecordedMessage[]) {
  const at = sharedStart(recorded, now);
  const [before, after] = [recorded[at], now[at]];
  if (before === undefined || before.role !== after?.role) {
    return before || after ? pair(`Message ${at + 1}`, before, after) : undefined;
  }
  const where = `Message ${at + 1} (${before.role})`;
  if (isSame(before.text, after.text)) return inValue(where, before, after);
  const [old, current] = [toArray(before.text ?? []), toArray(after.text ?? [])];
  const line = sharedStart(old, current);
  return pair(`${where}, line ${line + 1}`, old[line], current[line]);
}

function inValue(what: string, recorded: unknown, now: unknown, path = ''): string | undefined {
  if (isSame(recorded, now)) return undefined;
  if (isRecord(recorded) ? isRecord(now) : Array.isArray(recorded) && Array.isArray(now)) {
    const [before, after] = [recorded, now] as Record<string, unknown>[];
    for (const key of Object.keys({ ...before, ...after })) {
      const found = inValue(what, getOwn(before, key), getOwn(after, key), `${path}/${key}`);
      if (found) return found;
    }
  }
  return pair(path ? `${what}, at ${path}` : what, recorded, now);
}

/** Of long texts it shows the part where they first differ. */
function pair(where: string, recorded: unknown, now: unknown): string {
  const [before, after] = [recorded, now].map((value) =>
    value === undefined ? '(nothing)' : preview(value, Infinity),
  ) as [string, string];
  const from = Math.max(0, sharedStart(before.split(''), after.split('')) - CHARS_BEFORE_CHANGE);
  const show = (text: string) => (from > 0 ? '…' : '') + clip(text.slice(from), SHOWN_CHARS);
  return `${where}:\n  recorded: ${show(before)}\n  now:      ${show(after)}`;
}
