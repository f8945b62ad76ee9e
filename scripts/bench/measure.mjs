export function cpuMicroseconds() {
  const { user, system } = process.cpuUsage();
  return user + system;
}

/** The CPU time of one `work()`, in microseconds, over as many as fill `budgetMs`. */
export async function timePerRun(work, budgetMs = 300) {
  const start = cpuMicroseconds();
  let runs = 0;
  for (let batch = 1; ; batch = Math.ceil(runs / 2)) {
    for (let n = 0; n < batch; n++) await work();
    runs += batch;
    const spent = cpuMicroseconds() - start;
    if (spent >= budgetMs * 1000) return spent / runs;
  }
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** Three significant figures, with thousands marked. */
export const figure = (value) => Number(value.toPrecision(3)).toLocaleString('en');

export function markdownTable(header, rows) {
  return [header, header.map(() => '---'), ...rows]
    .map((row) => `| ${row.join(' | ')} |`)
    .join('\n');
}
