import { canonicalJson } from '../../../core/src';
import { malformed } from '../shared/error';
import { type Fields, fieldsOf } from '../shared/request';

/** The client sends this back with its approval, which shows whether the page changed the input. */
export function approvalMetadata(input: unknown) {
  const asReceived: unknown = JSON.parse(JSON.stringify(input ?? null));
  return { toolwright: { shown: canonicalJson(asReceived) } };
}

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
    return canonicalJson(input);
  } catch {
    throw malformed("A call's arguments are nested too deeply.");
  }
}
