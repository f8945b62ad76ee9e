/** Meaning leads. A word that few tools have still stands out far enough to lift its tool. */
const MEANING_SHARE = 0.8;

/** One score for each tool that shares a word with the query, or is at all like it in meaning. */
export function blend<Tool>(
  tools: readonly Tool[],
  byWords: ReadonlyMap<Tool, number>,
  byMeaning: ReadonlyMap<Tool, number>,
): Map<Tool, number> {
  const words = standardised(tools.map((tool) => Math.max(byWords.get(tool) ?? 0, 0)));
  const meaning = standardised(tools.map((tool) => byMeaning.get(tool) ?? 0));
  const scores = new Map<Tool, number>();
  for (const [at, tool] of tools.entries()) {
    if (!byWords.has(tool) && (byMeaning.get(tool) ?? 0) <= 0) continue;
    scores.set(tool, MEANING_SHARE * (meaning[at] ?? 0) + (1 - MEANING_SHARE) * (words[at] ?? 0));
  }
  return scores;
}

/** Deviations from the mean, which put BM25 and any model's similarities on one scale. */
function standardised(scores: number[]): number[] {
  const meanOf = (values: number[]) => values.reduce((a, b) => a + b, 0) / values.length;
  const mean = meanOf(scores);
  const deviation = Math.sqrt(meanOf(scores.map((score) => (score - mean) ** 2)));
  return scores.map((score) => (score - mean) / (deviation || 1));
}
