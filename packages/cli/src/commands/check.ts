import { checkTools, messageOf, type SchemaFormat, ToolDefinitionError } from '../../../core/src';
import { loadToolsDespiteFaults, type ModuleOptions } from '../module/load-tools';
import { paint, print, printJson, say } from '../process/output';
import type { Finding } from '../reports';
import { safeLine, safeText } from '../safe-text';
import { mergeFindings } from '../tool-reports';
import { count } from '../wording';

interface Options extends ModuleOptions {
  format?: SchemaFormat[];
  strict: boolean;
  json?: boolean;
  stack?: boolean;
}

export async function check(path: string, options: Options) {
  const { tools, faults, isWhole } = await loadToolsDespiteFaults(path, options);
  const report = checkTools(tools, { formats: options.format, strict: options.strict });
  const loadErrors = faults.map((fault) => ({
    code: fault instanceof ToolDefinitionError ? fault.code : 'load_failed',
    message: messageOf(fault),
  }));
  const ok = report.ok && faults.length === 0;
  if (!ok) process.exitCode = 1;
  if (options.stack)
    for (const fault of faults) say(safeText(String(Object(fault).stack ?? fault)));
  if (!isWhole) say('The module stopped loading at its last error, so there may be more.');

  const loaded = tools.offered.length;
  if (options.json) return printJson({ ok, tools: loaded, loadErrors, findings: report.findings });

  const findings = mergeFindings(report.findings);
  for (const { code, message } of loadErrors) {
    print([`${paint('red', 'error')} ${code}`, `  ${safeLine(message)}`, '']);
  }
  print(findings.flatMap(linesOf));
  const warnings = findings.filter(({ severity }) => severity === 'warning').length;
  const errors = faults.length + findings.length - warnings;
  print(`${count(loaded, 'tool')}, ${count(errors, 'error')}, ${count(warnings, 'warning')}`);
}

function linesOf({ severity, code, toolName, path, formats, message, fix }: Finding): string[] {
  const label = paint(severity === 'error' ? 'red' : 'yellow', severity);
  const where = safeLine(`${toolName ?? 'all tools'} ${path}`);
  return [
    `${label} ${code}: ${where} ${paint('dim', `(${formats.join(', ')})`)}`,
    `  ${safeLine(message)}`,
    `  Fix: ${safeLine(fix)}`,
    '',
  ];
}
