import { loadTools, type ModuleOptions } from '../module/load-tools';
import { paint, print, printJson, say } from '../process/output';
import { progressLine } from '../process/progress';
import { replayStore } from '../replay/replay-store';
import type { Group, ReplayReport } from '../replay/report';
import { safeLine } from '../safe-text';
import { holdsNothing, openStore, type StoreOptions } from '../trace/store';
import { count, figure } from '../wording';

interface Options extends ModuleOptions, StoreOptions {
  since?: number;
  ignore?: string[];
  allowEmpty?: boolean;
  full?: boolean;
  json?: boolean;
}

const EXAMPLES = 3;

export async function replay(path: string, location: string, options: Options) {
  const { since = -Infinity, ignore = [], full, json } = options;
  const module = await loadTools(path, options);
  const store = openStore(location, options);
  const progress = progressLine();
  const report = await replayStore(module, store, {
    since,
    ignore,
    maxListed: full || json ? Infinity : EXAMPLES,
    onProgress: (done, total) =>
      progress.show(`${figure(done)} of ${count(total, 'conversation')}`),
  }).finally(() => {
    progress.clear();
    return store.close();
  });

  if (report.conversations === 0) {
    say(safeLine(holdsNothing(store, options)));
    // A deploy must not pass because its check looked in the wrong place.
    report.ok = options.allowEmpty === true;
    if (!report.ok) say('Nothing was checked. If the memory is new, pass --allow-empty.');
  }
  if (!report.ok) process.exitCode = 1;
  if (json) printJson(report);
  else print(linesOf(report));
}

function linesOf({ conversations, calls, pending, unreadable }: ReplayReport): string[] {
  const notRead = unreadable.length > 0 ? `, ${figure(unreadable.length)} unreadable` : '';
  return [
    ...section('No longer valid', calls.groups.flatMap(groupLines)),
    ...section('Could not resume', pending.groups.flatMap(groupLines)),
    ...section(
      'Could not be read',
      unreadable.map(({ conversationId, message }) => safeLine(`${conversationId}: ${message}`)),
    ),
    count(conversations, 'conversation') + notRead,
    `${count(calls.checked, 'call')} checked, ${figure(calls.broken)} no longer valid, ` +
      `${figure(calls.skipped)} skipped`,
    `${count(pending.checked, 'pending call')} checked, ${figure(pending.broken)} could not resume`,
  ];
}

function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? [paint('red', title), ...lines.map((line) => `  ${line}`), ''] : [];
}

function groupLines(group: Group, at: number, groups: Group[]): string[] {
  const { toolName, message, calls } = group;
  const rest = group.count - calls.length;
  const places = calls.map(({ conversationId, callId, received }) =>
    safeLine(`${conversationId}, call ${callId}${received === undefined ? '' : `: ${received}`}`),
  );
  if (rest > 0) places.push(`and ${figure(rest)} more, which --full lists`);
  return [
    ...(groups[at - 1]?.toolName === toolName ? [] : [paint('bold', safeLine(toolName))]),
    `  ${safeLine(message)} (${count(group.count, 'call')})`,
    ...places.map((place) => paint('dim', `    ${place}`)),
  ];
}
