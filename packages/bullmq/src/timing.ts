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

/** Gathers the items of one turn of the event loop, so that they share one command. */
export function batched<Item, Answer>(
  send: (items: Item[]) => Promise<Answer>,
): (item: Item) => Promise<Answer> {
  let batch: { items: Item[]; answer: Promise<Answer> } | undefined;
  return (item) => {
    if (batch === undefined) {
      const items: Item[] = [];
      const answer = new Promise(setImmediate).then(() => {
        batch = undefined;
        return send(items);
      });
      batch = { items, answer };
    }
    batch.items.push(item);
    return batch.answer;
  };
}
