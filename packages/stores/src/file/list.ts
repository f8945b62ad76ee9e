import { open, readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { ConversationSummary } from '../../../agent/src';
import { mapLimited } from '../../../core/src';
import { readLines, readRange, unlessMissing } from './disk';
import { fileNameOf, isBlank, isFileName, isTorn, parseHeader, timeAtEnd } from './format';

const FILES_AT_ONCE = 16;

/** Reads only the two ends of each file. */
export async function listFiles(directory: string): Promise<ConversationSummary[]> {
  const names = ((await unlessMissing(readdir(directory))) ?? []).filter(isFileName);
  const found = await mapLimited(names, FILES_AT_ONCE, (name) => summarize(join(directory, name)));
  return found.filter((one) => one !== undefined).sort((a, b) => b.updatedAt - a.updatedAt);
}

export async function summarize(path: string): Promise<ConversationSummary | undefined> {
  const file = await unlessMissing(open(path, 'r'));
  if (!file) return undefined;
  try {
    const { size, mtimeMs } = await file.stat();
    for await (const line of readLines(file, { end: 0, line: 0 }, size)) {
      if (isBlank(line) || isTorn(line, true)) continue;
      const id = parseHeader(path, line);
      // A copy under another name is not the conversation.
      if (fileNameOf(id) !== basename(path)) break;
      const tail = await readRange(file, Math.max(0, size - 64), size);
      return { id, updatedAt: timeAtEnd(tail) ?? Math.floor(mtimeMs) };
    }
    return undefined;
  } finally {
    await file.close();
  }
}
