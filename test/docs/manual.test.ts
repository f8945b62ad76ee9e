import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { MANUAL } from './pages';

const read = (path) => readFileSync(path, 'utf8');
const prose = (path) => read(path).replace(/^```.*?^```$/gms, '');
const pages = ['README.md', 'CONTRIBUTING.md', ...MANUAL];

const anchorsOf = (path) =>
  Array.from(prose(path).matchAll(/^#+ (.+)$/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

it('has no broken link', () => {
  const broken = pages.flatMap((page) =>
    Array.from(prose(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g))
      .filter(([, file, anchor]) => {
        const target = file ? join(dirname(page), file) : page;
        return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

it('lists every page in the README', () => {
  expect(MANUAL.filter((page) => !read('README.md').includes(`(${page})`))).toEqual([]);
});

it('names only scripts that exist', () => {
  const { scripts } = JSON.parse(read('package.json'));
  const named = pages.flatMap((page) =>
    Array.from(read(page).matchAll(/npm run (?:-s )?([\w:]+)/g), ([, name]) => name),
  );
  expect(named.filter((name) => !(name in scripts))).toEqual([]);
});

it('has an entry for every error code in the public types', () => {
  const unions = read('api/toolwright.api.md').matchAll(
    /(?:ErrorCode =|type Protocol =|readonly code:) ([^;]+);/g,
  );
  const codes = Array.from(unions, ([, union]) => union.match(/(?<=['"])\w+/g) ?? []).flat();
  expect(codes).toEqual(
    expect.arrayContaining(['unknown_tool', 'missing_run', 'damaged', 'tool_call_sync']),
  );
  const entries = read('docs/errors.md');
  expect(codes.filter((code) => !entries.includes(`| \`${code}\``))).toEqual([]);
});
