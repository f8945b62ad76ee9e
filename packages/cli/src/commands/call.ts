import { buffer } from 'node:stream/consumers';
import { CliError } from '../errors';
import { loadTools, type ModuleOptions } from '../module/load-tools';
import { stopSignal } from '../process/child';
import { print, printJson, say } from '../process/output';
import type { CallReport } from '../reports';
import { safeJson, safeLine, safeText } from '../safe-text';
import { callTool, reportOf } from '../tool-reports';
import { readUtf8 } from '../utf8';
import { count } from '../wording';

interface Options extends ModuleOptions {
  approve?: boolean;
  approveAs?: unknown;
  json?: boolean;
  stack?: boolean;
}

export async function call(path: string, name: string, json: string, options: Options) {
  const result = await callTool(await loadTools(path, options), {
    name,
    arguments: json === '-' ? await readInput() : json,
    approved: options.approve === true || options.approveAs !== undefined,
    approvedArguments: options.approveAs,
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

async function readInput(): Promise<string> {
  const text = readUtf8(await buffer(process.stdin));
  if (text !== undefined) return text;
  throw new CliError(
    'Standard input is not UTF-8, so nothing has run. Save the arguments as UTF-8.',
  );
}

function show(report: CallReport): void {
  const { resultForLlm, error, repairs = [], images = [], files = [] } = report;
  for (const { kind, path } of repairs) say(safeLine(`Repaired: ${kind} ${path}`));
  if (error) {
    const hint = error.code === 'approval_required' ? ' Add --approve to run it.' : '';
    say(safeText(`${error.code}: ${error.message}${hint}`));
    if (hint)
      say(
        `To run it with exactly these, pass them to --approve-as: ${safeJson(report.arguments, 0)}`,
      );
    return;
  }
  print(safeText(resultForLlm));
  for (const [noun, { length }] of Object.entries({ image: images, file: files })) {
    if (length > 0) say(`The result has ${count(length, noun)}. Add --json to get the data.`);
  }
}
