import { text } from 'node:stream/consumers';
import { loadTools, type ModuleOptions } from '../module/load-tools';
import { stopSignal } from '../process/child';
import { print, printJson, say } from '../process/output';
import type { CallReport } from '../reports';
import { safeJson, safeLine, safeText } from '../safe-text';
import { callTool, reportOf } from '../tool-reports';
import { count } from '../wording';

interface Options extends ModuleOptions {
  approve?: boolean;
  json?: boolean;
  stack?: boolean;
}

export async function call(path: string, name: string, json: string, options: Options) {
  const result = await callTool(await loadTools(path, options), {
    name,
    arguments: json === '-' ? await text(process.stdin) : json,
    approved: options.approve === true,
    signal: stopSignal(),
    onProgress: async (progress) =>
      say(options.json ? safeJson({ progress }, 0) : `… ${safeLine(progress.resultForLlm)}`),
  });
  if (!result.ok) process.exitCode = 1;

  const report = reportOf(result);
  if (options.json) printJson(report);
  else show(report);
  const { stack } = Object(result.error?.cause) as Partial<Error>;
  if (options.stack && stack) say(safeText(stack));
}

function show({ resultForLlm, error, repairs = [], images = [] }: CallReport): void {
  for (const { kind, path } of repairs) say(safeLine(`Repaired: ${kind} ${path}`));
  if (error) {
    const hint = error.code === 'approval_required' ? ' Add --approve to run it.' : '';
    return say(safeText(`${error.code}: ${error.message}${hint}`));
  }
  print(safeText(resultForLlm));
  if (images.length > 0)
    say(`The result has ${count(images.length, 'image')}. Add --json to get the data.`);
}
