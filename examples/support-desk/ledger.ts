import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';

/** Stands in for a table of your database: a file that outlasts the process. */
export class Ledger<Row> {
  constructor(private readonly file: string) {
    mkdirSync(dirname(file), { recursive: true });
  }

  add(row: Row): void {
    appendFileSync(this.file, `${JSON.stringify(row)}\n`);
  }

  rows(): Row[] {
    if (!existsSync(this.file)) return [];
    const lines = readFileSync(this.file, 'utf8').split('\n').filter(Boolean);
    return lines.map((line) => JSON.parse(line) as Row);
  }
}
