import type { Usage } from '../../../core/src';
import type { Attempt } from '../shared/adapter';
import { IncompleteReplyError } from '../shared/finish';
import type { OnCounts, Reply } from './stream';

/** How often a reply that the server paused, while it ran its own tools, is sent back to go on. */
const MAX_PAUSES = 10;

/** What the server has written so far, and where it ran code. */
export interface Begun {
  content: Reply['content'];
  container: string | undefined;
}

/** Asks until the server has ended its reply, and joins the pieces. */
export async function untilDone(
  ask: (begun: Begun, onCounts: OnCounts) => Promise<Reply>,
  noteUsage: Attempt['noteUsage'],
) {
  const begun: Begun = { content: [], container: undefined };
  let usage: Required<Usage> = { inputTokens: 0, outputTokens: 0, cachedInputTokens: 0 };
  const onCounts: OnCounts = (counts) => noteUsage(withCounts(usage, counts));
  for (let pauses = 0; pauses <= MAX_PAUSES; pauses++) {
    const { content, container, stop_reason, usage: counts = {} } = await ask(begun, onCounts);
    begun.content.push(...content);
    begun.container = container?.id ?? begun.container;
    // The totals leave out the model's own work on a summary of the context.
    const summaries = counts.iterations?.filter(({ type }) => type === 'compaction') ?? [];
    for (const one of [counts, ...summaries]) usage = withCounts(usage, one);
    noteUsage(usage);
    if (stop_reason !== 'pause_turn') return { ...begun, stop_reason, usage };
  }
  throw new IncompleteReplyError('anthropic', `still paused after ${MAX_PAUSES} tries`);
}

function withCounts(usage: Required<Usage>, counts: Reply['usage']): Required<Usage> {
  const cached = counts.cache_read_input_tokens ?? 0;
  // Anthropic's `input_tokens` leaves out what was read from the cache or written to it.
  const input = (counts.input_tokens ?? 0) + cached + (counts.cache_creation_input_tokens ?? 0);
  return {
    inputTokens: usage.inputTokens + input,
    outputTokens: usage.outputTokens + (counts.output_tokens ?? 0),
    cachedInputTokens: usage.cachedInputTokens + cached,
  };
}
