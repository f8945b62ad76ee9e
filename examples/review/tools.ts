import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Type } from '@sinclair/typebox';
import { MergeContext, Tool, ToolContext } from 'toolwright';

/** The files directly inside one folder. */
export class Files {
  constructor(private readonly folder: string) {}

  @Tool({ description: 'Lists the files of the folder.' })
  async listFiles() {
    const entries = await readdir(this.folder, { withFileTypes: true });
    return entries.flatMap((entry) => (entry.isFile() ? [entry.name] : [])).sort();
  }

  @Tool({
    description: 'Reads one file of the folder.',
    params: Type.Object({ name: Type.String() }),
    bind: ['name'],
    idempotent: true,
  })
  async readFile(name: string, @MergeContext() { signal }: ToolContext) {
    // Only a listed name is joined to the path, so a model cannot leave the folder.
    if (!(await this.listFiles()).includes(name)) throw new Error('Use a name from list_files.');
    return readFile(join(this.folder, name), { encoding: 'utf8', signal });
  }
}
