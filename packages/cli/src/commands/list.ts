import { clip } from '../../../core/src';
import { loadTools, type ModuleOptions, offeredTo } from '../module/load-tools';
import { print, printJson } from '../process/output';
import { safeLine } from '../safe-text';
import { table } from '../table';
import { summaryOf } from '../tool-reports';

export async function list(path: string, options: ModuleOptions & { json?: boolean }) {
  const tools = await offeredTo(await loadTools(path, options));
  const summaries = tools.offered.map(summaryOf);
  if (options.json) return printJson(summaries);

  const rows = summaries.map(({ name, description, guards }) => {
    const mark = guards.includes('RequireApproval') ? ' [approval]' : '';
    return [name, safeLine(clip(description, 100)) + mark];
  });
  print(table(rows));
}
