// A new entry or command must join the suite, or say here why no call passes through it.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createProgram } from '../../packages/cli/src/program';

const MODEL = 'It talks to a model, and a chain makes the calls.';
const STORE = 'It keeps conversations, and a brain makes the calls.';
const READS = 'It prints, and calls no tool.';

/** A list of the suite's doors, or the reason that there is none. */
const ENTRIES = {
  '.': ['a registry', 'a LoadedTool', 'a neural'],
  './agent': ['a chain', 'nested containers', 'a brain', 'deferred tools'],
  './mcp': ['MCP'],
  './langchain': ['LangChain', 'LangGraph'],
  './ai-sdk': ['the AI SDK'],
  './ui': ['a useChat page', 'an AG-UI page'],
  './nest': ['Nest'],
  './bullmq': ['the queue'],
  './testing': ['a LoadedTool'],
  './openai': MODEL,
  './anthropic': MODEL,
  './gemini': MODEL,
  './file': STORE,
  './postgres': STORE,
  './openapi': 'It makes tools, which are called through a registry.',
  './kit': 'It holds parts for writing models and sources of tools.',
  './package.json': 'It is data.',
};

const COMMANDS = {
  call: ['the command line'],
  list: ['the command line'],
  mcp: ['MCP'],
  inspect: ['the inspector'],
  schemas: READS,
  check: READS,
  trace: READS,
  replay: READS,
};

const sorted = (names) => [...new Set(names)].sort();

it('accounts for every entry of the package', () => {
  const { exports: entries } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect(sorted(Object.keys(entries))).toEqual(sorted(Object.keys(ENTRIES)));
});

it('accounts for every command', () => {
  const commands = createProgram().commands.map((command) => command.name());
  expect(sorted(commands)).toEqual(sorted(Object.keys(COMMANDS)));
});

it('runs the suite through each door that is named here', () => {
  const sources = readdirSync(__dirname).map((file) => readFileSync(join(__dirname, file), 'utf8'));
  const tried = [...sources.join().matchAll(/describeDoor\(\s*'([^']+)'/g)].map(([, name]) => name);
  const named = [ENTRIES, COMMANDS].flatMap(Object.values).filter(Array.isArray).flat();
  expect(sorted(tried)).toEqual(sorted(named));
});
