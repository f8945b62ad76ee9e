import { getOwn, type IntermediateTrace, type Message } from '../../../core/src';
import { isPlaceholder } from './pending';
import { KWARG, kwargOf } from './record';

/**
 * A paused trace whose placeholders name the edits that are about to run, since nobody else sees a
 * run's steps while it lasts. Notes of a resume that never began go. Nothing, if nothing changes.
 */
export function withProposedEdits(
  trace: IntermediateTrace,
  decisions: Record<string, { arguments?: unknown }>,
): IntermediateTrace | undefined {
  const records = trace.records.map((record): Message => {
    if (!isPlaceholder(record)) return record;
    const edit = getOwn(decisions, record.toolCallId)?.arguments;
    const json = edit === undefined ? undefined : JSON.stringify(edit);
    if (json === kwargOf(record, 'proposed')) return record;
    const { [KWARG.proposed]: _, ...kept } = record.additionalKwargs ?? {};
    return { ...record, additionalKwargs: json ? { ...kept, [KWARG.proposed]: json } : kept };
  });
  const isSame = records.every((record, at) => record === trace.records[at]);
  return isSame ? undefined : { ...trace, records };
}
