import { Command, InvalidArgumentError, Option } from 'commander';
import { SCHEMA_FORMATS } from '../../core/src';
import { installLoader } from './module/loader';
import { CHILD_MARK, runInChild } from './process/child';
import { exit, refuseEarlyExit } from './process/exit';
import { dataStream } from './process/output';
import { safeText } from './safe-text';

const MODULE = 'a TypeScript or JavaScript file that exports a registry or tools';
const STORE = 'the directory of a FileMemory, or the postgres:// URL of a PostgresMemory';

export function createProgram(): Command {
  const { version } = require('../../../package.json') as { version: string };
  const program = new Command('toolwright')
    .description('See what the model sees: tools, schemas and traces.')
    .version(version)
    .option('--stack', 'show the stack of an error')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: (text, write) => write(safeText(text)) })
    .exitOverride();

  const command = (name: string, description: string) =>
    program.command(name).description(description).action(actionOf(name));
  const onModule = (name: string, description: string, argument = '<module>') =>
    command(name, description)
      .argument(argument, MODULE)
      .option('--export <name>', 'use only this export of the module')
      .option('--tsconfig <file>', 'instead of the tsconfig.json nearest to the module')
      .hook('preAction', prepareForModule);

  onModule('list', 'List the tools.').addOption(deps()).addOption(json());

  onModule('schemas', "Print the tools as a provider's request holds them.")
    .addOption(
      new Option('--format <format>', 'the provider')
        .choices(SCHEMA_FORMATS)
        .default('openai-chat'),
    )
    .option('--strict', 'in strict mode, where a tool allows it')
    .addOption(deps())
    .option('--json', 'print JSON, as this command always does');

  onModule('check', 'Report load errors, and what providers would refuse or lose.')
    .option('--format <formats>', `only some of ${SCHEMA_FORMATS.join(',')}`, addFormats)
    .option('--no-strict', 'say nothing about strict mode')
    .addOption(json());

  onModule('call', 'Call a tool as a model would.')
    .argument('<tool>', "the tool's name")
    .argument('[arguments]', 'JSON, or - to read it from standard input', '{}')
    .option('--approve', 'approve the call, if the tool asks for that')
    .option('--approve-as <json>', 'approve it with exactly the arguments that were shown', toJson)
    .addOption(deps())
    .addOption(json());

  onModule('mcp', 'Serve the tools over MCP, on standard input and output by default.')
    .option('--port <number>', 'serve over HTTP on loopback; 0 takes a free port', toPort)
    .addOption(deps());

  command('trace', "List the stored conversations, or show one's traces.")
    .argument('<memory>', STORE)
    .argument('[conversation]', "a conversation's id")
    .option('--full', 'do not shorten arguments and results')
    .addOption(schema())
    .addOption(json());

  onModule('replay', "Check stored calls against today's tools, without running any.")
    .argument('<memory>', STORE)
    .option('--since <date>', 'only calls from then on, and all that are pending', toTime)
    .option('--ignore <tools>', 'leave out these tools, with commas between them', addNames)
    .option('--allow-empty', 'pass even if the memory holds no conversations')
    .option('--full', 'list every call of a cause, and not only the first few')
    .addOption(schema())
    .addOption(deps())
    .addOption(json());

  onModule('inspect', 'Serve a local page for tools, traces and what the model sees.', '[module]')
    .option('--memory <location>', STORE)
    .addOption(schema())
    .option('--port <number>', 'a free one by default', toPort)
    .addOption(deps());

  return program;
}

type Action = (...args: unknown[]) => Promise<void>;

/** A command's file is loaded only when it runs, and its optional peers with it. */
function actionOf(name: string) {
  return function (this: Command) {
    const action = (require(`./commands/${name}`) as Record<string, Action>)[name];
    return action?.(...this.processedArgs, this.optsWithGlobals());
  };
}

async function prepareForModule(command: Command): Promise<void> {
  const [path] = command.processedArgs as [string?];
  if (path === undefined) return;
  if (!process.env[CHILD_MARK]) {
    return exit(await runInChild());
  }
  await installLoader(path, command.opts<{ tsconfig?: string }>().tsconfig);
  // The pipe is taken before any code of the user's runs.
  dataStream();
  refuseEarlyExit();
}

const json = () => new Option('--json', 'print JSON');

const schema = () => new Option('--schema <name>', "the PostgreSQL schema of the memory's tables");

const deps = () =>
  new Option('--deps <json>', "each call's deps, instead of the module's export deps").argParser(
    toJson,
  );

/** Commas, because a list with spaces would swallow a module named after it. */
function addFormats(text: string, earlier: string[] = []): string[] {
  const known: string[] = SCHEMA_FORMATS;
  const formats = [...new Set([...earlier, ...text.split(',')])];
  if (formats.every((format) => known.includes(format))) return formats;
  throw new InvalidArgumentError(`Allowed choices are ${known.join(', ')}.`);
}

function addNames(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').map((name) => name.trim())];
}

/** `Date` alone would take "7" for a day in 2001, and February 31 for a day in March. */
function toTime(text: string): number {
  const time = /^\d{4}-\d\d-\d\d(T|$)/.test(text) ? Date.parse(text) : NaN;
  const day = text.slice(0, 10);
  if (!Number.isNaN(time) && new Date(day).toISOString().startsWith(day)) return time;
  throw new InvalidArgumentError('It must be a date such as 2026-03-01 or 2026-03-01T09:00Z.');
}

function toJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InvalidArgumentError('It must be JSON.');
  }
}

function toPort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('It must be a whole number from 0 to 65535.');
}
