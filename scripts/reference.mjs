// Compares docs/api with what TypeDoc makes of the source's comments, or rewrites it with --write.
import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Application, Converter, ReflectionKind } from 'typedoc';

const [FOLDER, SCRATCH] = ['docs/api', '.toolwright/reference'];
const { paths } = JSON.parse(readFileSync('tsconfig.json', 'utf8')).compilerOptions;
const entryOf = new Map(Object.entries(paths).map(([entry, [file]]) => [resolve(file), entry]));

const app = await Application.bootstrapWithPlugins({
  name: 'API reference',
  entryPoints: [...entryOf.keys()],
  tsconfig: 'tsconfig.build.json',
  plugin: ['typedoc-plugin-markdown'],
  out: SCRATCH,
  router: 'module',
  readme: 'none',
  logLevel: 'Warn',
  skipErrorChecking: true,
  disableSources: true,
  excludeInternal: true,
  excludeExternals: true,
  flattenOutputFiles: true,
  hidePageHeader: true,
  hideBreadcrumbs: true,
  useCodeBlocks: true,
  parametersFormat: 'table',
  interfacePropertiesFormat: 'table',
  classPropertiesFormat: 'table',
  typeAliasPropertiesFormat: 'table',
  typeDeclarationFormat: 'table',
  tableColumnSettings: { hideInherited: true, hideOverrides: true, hideModifiers: true },
  validation: { notExported: false },
});

app.converter.on(Converter.EVENT_CREATE_DECLARATION, (context, reflection) => {
  if (!reflection.kindOf(ReflectionKind.Module)) return;
  const [file] = context.getSymbolFromReflection(reflection).declarations;
  reflection.name = entryOf.get(resolve(file.fileName));
});

/** Every export needs a sentence, and every decorator an example, which `test/docs` runs. */
function gapsIn(entry) {
  return entry.children.flatMap((one) => {
    if (one.kindOf(ReflectionKind.Reference)) return [];
    const comments = [one, ...(one.signatures ?? [])].flatMap(({ comment }) => comment ?? []);
    const isDecorator = one.kindOf(ReflectionKind.Function) && /^[A-Z]/.test(one.name);
    const lacks = [
      !comments.some(({ summary }) => summary.length > 0) && 'a sentence',
      isDecorator && !comments.some((comment) => comment.getTag('@example')) && 'an @example',
    ];
    return lacks.filter(Boolean).map((what) => `${entry.name}: ${one.name} needs ${what}.`);
  });
}

const contentsOf = (folder) =>
  existsSync(folder)
    ? JSON.stringify(
        readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]),
      )
    : undefined;

const project = await app.convert();
app.validate(project);
await app.generateOutputs(project);
const problems = project.children.flatMap(gapsIn);
if (process.argv.includes('--write')) {
  rmSync(FOLDER, { recursive: true, force: true });
  cpSync(SCRATCH, FOLDER, { recursive: true });
} else if (contentsOf(FOLDER) !== contentsOf(SCRATCH)) {
  problems.push(`${FOLDER} is out of date. Run \`npm run reference -- --write\`.`);
}
for (const problem of problems) console.error(problem);
const hasFailed = problems.length > 0 || app.logger.hasWarnings() || app.logger.hasErrors();
process.exitCode = hasFailed ? 1 : 0;
