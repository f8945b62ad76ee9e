import { join } from 'node:path';
import { defineTool, ToolRegistry } from 'toolwright';
import { readCorpus, readJsonLines } from '../../../../test/support/corpus';
import { mendName } from '../../src/declare/names';

const isFirstOfName = (tool, index, all) =>
  all.findIndex(({ name }) => name === tool.name) === index;

const bfcl = readCorpus('bfcl.jsonl');

/** Each has a pool of tools, and requests that name the right one. */
export const SETS = {
  BFCL: {
    tools: bfcl.flatMap((line) => line.tools).filter(isFirstOfName),
    requests: bfcl.map(({ question, calls }) => ({ question, tool: calls[0].name })),
  },
  ToolE: {
    tools: readCorpus('toole-tools.jsonl').map((tool) => ({ ...tool, name: mendName(tool.name) })),
    requests: readCorpus('toole-queries.jsonl').map(({ query, tool }) => ({
      question: query,
      tool: mendName(tool),
    })),
  },
  // A model wrote and labelled these without sight of the ranking. Choose no setting on them.
  MCP: {
    tools: readCorpus('mcp-tools.jsonl').filter(isFirstOfName),
    requests: readJsonLines(join(__dirname, 'mcp-requests.jsonl')),
  },
};

export const registryOf = (tools, options) =>
  new ToolRegistry(options).register(
    tools.map(({ name, description, parameters, inputSchema }) =>
      defineTool({ name, description, params: parameters ?? inputSchema, run: () => '' }),
    ),
  );
