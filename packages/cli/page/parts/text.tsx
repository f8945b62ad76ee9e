import { useMemo, useState } from 'preact/hooks';
import type { Picture } from '../../src/reports';
import { safeText } from '../../src/safe-text';
import { count } from '../../src/wording';
import { isJson, layOutJson } from './json-tokens';

/** A longer text is neither coloured nor shown whole until asked for. */
const LONG_TEXT = 20_000;

const SAFE_IMAGE = /^image\/(png|jpeg|gif|webp)$/;

/** Text from a tool, a model or a user. JSON is laid out, unless it must be shown `exact`. */
export function Text({ text, exact = false }: { text: string; exact?: boolean }) {
  const [shownWhole, showWhole] = useState<string>();
  const isCut = text.length > LONG_TEXT && shownWhole !== text;
  const content = useMemo(() => {
    const safe = safeText(isCut ? text.slice(0, LONG_TEXT) : text);
    if (exact || text.length > LONG_TEXT || !/^\s*[{[]/.test(safe) || !isJson(safe)) return safe;
    return layOutJson(safe).map(({ kind, text }) =>
      kind ? <span class={kind}>{text}</span> : text,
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

export function Pictures({ images = [] }: { images?: Picture[] | undefined }) {
  return (
    <>
      {images.map(({ mediaType, data }) =>
        SAFE_IMAGE.test(mediaType) ? (
          <img class="picture" alt="Attached image" src={`data:${mediaType};base64,${data}`} />
        ) : (
          <p class="muted">An image of type {mediaType}, which is not shown.</p>
        ),
      )}
    </>
  );
}

/** The start of a text, for a row of one line. */
export const excerpt = (text: string) => safeText(text.slice(0, 240));
