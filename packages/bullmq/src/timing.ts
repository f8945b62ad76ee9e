/** How long a closing process waits for Redis to take its last commands. */
export const LAST_WORDS_MS = 1000;

/** Waits until `work` has settled, either way, or for `ms` at most. */
export function within(ms: number, work: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      resolve();
    };
    const timer = setTimeout(end, ms);
    work.then(end, end);
  });
}

/** For tidying up, which nothing waits for. */
export const SOON = (flush: () => void) => setTimeout(flush, 20).unref();

/** Lua can pass only a few thousand arguments to a command. */
const MAX_BATCH = 500;

/**
 * Gathers the items that come before `schedule` fires, by default in one tick, so
 * that those with the same key share a command.
 */
export function batched<Item, Answer>(
  send: (items: Item[], key: string) => Promise<Answer>,
  schedule: (flush: () => void) => unknown = process.nextTick,
): (item: Item, key?: string) => Promise<Answer> {
  const batches = new Map<string, { items: Item[]; answer: Promise<Answer> }>();
  return (item, key = '') => {
    let batch = batches.get(key);
    if (batch === undefined || batch.items.length === MAX_BATCH) {
      const items: Item[] = [];
      const answer = new Promise<void>((flush) => schedule(flush)).then(() => {
        if (batches.get(key)?.items === items) batches.delete(key);
        return send(items, key);
      });
      batches.set(key, (batch = { items, answer }));
    }
    batch.items.push(item);
    return batch.answer;
  };
}
