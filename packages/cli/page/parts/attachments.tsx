import type { Attachment } from '../../src/reports';
import { count } from '../../src/wording';
import { excerpt } from './text';

const SAFE_IMAGE = /^image\/(png|jpeg|gif|webp)$/;

/** Images are shown if they cannot hold a script. All else can only be saved. */
export function Attachments({ parts = [] }: { parts?: Attachment[] | undefined }) {
  return (
    <>
      {parts.map(({ type, mediaType, data, name = type }) =>
        type === 'image' && SAFE_IMAGE.test(mediaType) ? (
          <img class="picture" alt="Attached image" src={`data:${mediaType};base64,${data}`} />
        ) : (
          <p class="line wrap">
            <a href={`data:application/octet-stream;base64,${data}`} download={name}>
              Save {excerpt(name)}
            </a>
            <span class="muted">
              {excerpt(mediaType)} · {count(bytesIn(data), 'byte')}
            </span>
          </p>
        ),
      )}
    </>
  );
}

function bytesIn(base64: string): number {
  const padding = base64.endsWith('==') ? 2 : Number(base64.endsWith('='));
  return Math.floor(((base64.length - padding) * 3) / 4);
}
