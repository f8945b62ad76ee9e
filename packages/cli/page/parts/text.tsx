import { useMemo, useState } from 'preact/hooks';
import { safeText } from '../../src/safe-text';
import { count } from '../../src/wording';
import { isJson, laidOut, layOutJson } from './json-tokens';

/** A longer text is shown whole only when asked for, and then without colours. */
const LONG_TEXT = 20_000;
/** A longer one is not laid out. */
const MAX_JSON = 2_000_000;

/** Text from a tool, a model or a user. JSON is laid out, unless it must be shown `exact`. */
export function Text({ text, exact = false }: { text: string; exact?: boolean }) {
  const [shownWhole, showWhole] = useState<string>();
  const isCut = text.length > LONG_TEXT && shownWhole !== text;
  const content = useMemo(() => {
    const start = isCut ? text.slice(0, LONG_TEXT) : text;
    if (exact || text.length > MAX_JSON || !/^\s*[{[]/.test(text) || !isJson(text)) {
      return safeText(start);
    }
    if (start.length > LONG_TEXT) return safeText(laidOut(text));
    return layOutJson(text, start.length).map(({ kind, text }) =>
      kind ? <span class={kind}>{safeText(text)}</span> : text,
    );
  }, [text, exact, isCut]);

  return (
    <div class="text">
      <pre>{content}</pre>
      {isCut && (
        <button type="button" onClick={() => showWhole(text)}>
          Show all {count(text.length, 'character')}
        </button>
      )}
    </div>
  );
}

/** The start of a text, for a row of one line. */
export const excerpt = (text: string) => safeText(text.slice(0, 240));
