import { canonicalJson } from '../../../core/src';
import { malformed } from '../shared/error';
import { type Fields, fieldsOf } from '../shared/request';

/** The same text on both sides of the wire, in whatever order a page writes the keys. */
const spelling = (input: unknown) => canonicalJson(JSON.parse(JSON.stringify(input ?? null)));

/** The client sends this back with its approval, which shows whether the page changed the input. */
export const approvalMetadata = (input: unknown) => ({ toolwright: { shown: spelling(input) } });

/** The arguments that a page wants in place of a call's own, if any. */
export function editIn({ input, approval, callProviderMetadata }: Fields): unknown {
  const edited = fieldsOf(approval).arguments;
  const { shown } = fieldsOf(fieldsOf(callProviderMetadata).toolwright);
  if (shown === undefined || input === undefined) return edited;
  const posted = postedSpelling(input);
  if (posted === shown) return edited;
  if (edited === undefined || postedSpelling(edited) === posted) return input;
  throw malformed(`A call has two edits, in its "input" and its approval's "arguments".`);
}

function postedSpelling(input: unknown): string {
  try {
    return spelling(input);
  } catch {
    throw malformed("A call's arguments are nested too deeply.");
  }
}
