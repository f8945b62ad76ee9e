import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const EXAMPLE = /^ \* @example\n \* ```ts\n(.*?)^ \* ```\n.*?^export \w+ (\w+)/gms;

/** The `@example` of each export, as one page. Each is a module, and one program loads them all. */
export function referencePage() {
  const blocks = readdirSync('packages')
    .map((name) => join('packages', name, 'src'))
    .flatMap((src) => readdirSync(src, { recursive: true }).map((file) => join(src, file)))
    .filter((path) => path.endsWith('.ts'))
    .flatMap((path) => [...readFileSync(path, 'utf8').matchAll(EXAMPLE)])
    .flatMap(([, comment, name]) => {
      const code = comment.replace(/^ \* ?/gm, '');
      const prints = code.match(/\/\/ => .*\n/g);
      if (!prints) throw new Error(`The example of ${name} shows no output with \`// =>\`.`);
      return [
        `\`\`\`ts file=${name}.mts\n${code.replaceAll('// =>', '//')}\`\`\``,
        `\`\`\`ts\nawait import('./${name}.mjs');\n${prints.join('')}\`\`\``,
      ];
    });
  return { path: 'the API reference', name: 'reference', text: blocks.join('\n') };
}
