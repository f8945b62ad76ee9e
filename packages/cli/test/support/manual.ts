import { readFileSync } from 'node:fs';

/*
 * In a `console` block, each `$ ` line is a command, and the lines after it are how its messages
 * and then its data begin. `…` stands for any text.
 */

const text = ['docs/production/cli.md', 'docs/production/inspector.md']
  .map((page) => readFileSync(page, 'utf8'))
  .join('');

export const manualFiles = Object.fromEntries(
  Array.from(text.matchAll(/^```ts file=(\S+)\n(.*?)^```$/gms), ([, name, code]) => [name, code]),
);

export const shellExamples = Array.from(text.matchAll(/^```console\n(.*?)^```$/gms))
  .flatMap(([, block]) => block.split(/^\$ /m).slice(1))
  .map((example) => {
    const [command, ...output] = example.trimEnd().split('\n');
    const pattern = output
      .join('\n')
      .replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')
      .replaceAll('…', '.*');
    return { command, output: new RegExp(pattern ? `^${pattern}\n` : '^$') };
  });

export async function runExample({ bin, start }, { command, output }) {
  const line = command
    .replace('npx toolwright', `exec "${process.execPath}" "${bin}"`)
    .replace('npx tsx', `"${process.execPath}" --import tsx`);
  const { child, url, ended } = start([line], { command: ['sh', '-c'] });
  if (output.source.includes('http:')) await url().then(() => child.kill());
  const { stdout, stderr } = await ended;
  expect(stderr + stdout).toMatch(output);
}
