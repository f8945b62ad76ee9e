import { execFile } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { extract, pagesWithExamples, runPage } from './pages';

const pages = pagesWithExamples();

it.each(pages.filter((page) => !page.needsServices))('runs the examples of $path', runPage);

it('type-checks every example', async () => {
  const root = `.toolwright/doc-types-${process.pid}`;
  for (const page of pages) extract(page, root);
  const tsconfig = { extends: '../../tsconfig.json', include: ['.'], exclude: [] };
  writeFileSync(`${root}/tsconfig.json`, JSON.stringify(tsconfig));
  const args = [require.resolve('typescript/bin/tsc'), '-p', root];
  const outcome = await new Promise((done) =>
    execFile(process.execPath, args, (error, output) => done({ failed: Boolean(error), output })),
  );
  rmSync(root, { recursive: true });
  expect(outcome).toEqual({ failed: false, output: '' });
}, 300_000);
