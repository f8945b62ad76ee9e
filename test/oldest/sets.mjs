const PROVIDERS = 'packages/providers/test/';
const AI_SDK = 'packages/ai-sdk/test/';
const LANGCHAIN = 'packages/langchain/test/';
const BULLMQ = 'packages/bullmq/test/';
const NEST = 'packages/nest/test/';
const POSTGRES = 'packages/stores/test/postgres';
const MCP_CLIENT =
  'packages/mcp/test/(from-mcp|endless-list|loose-servers|remote-calls|sync|optional-peers)';
const DTO_AND_ZOD = 'packages/core/test/schema/.*(dto|zod|standard-schema)';

/**
 * Each set of versions: the folder of its package.json, the tests that run on it, and whether our
 * declarations are compiled beside it. The tests must load every library that the set names,
 * but those in `unloaded`. A `compiler` has an alias, so that ts-jest does not take it.
 */
export const SETS = {
  oldest: {
    folder: '.',
    tests: [
      ...[PROVIDERS, AI_SDK, LANGCHAIN, MCP_CLIENT, BULLMQ, POSTGRES, NEST, DTO_AND_ZOD],
      'test/oldest/first-mcp-client',
    ],
    skipped: [
      // class-validator 0.14.0 has no such option on a rule.
      'requires a field only when validateIf says so',
      // In @nestjs/swagger 7.0.0, @ApiHideProperty records nothing.
      'does not show hidden or excluded fields',
      // openai 5.0.0 drops the code of a stream's error, which leaves only its words to go by.
      'names maxContextChars when a stream says',
      // @google/genai 1.6.0 drops includeServerSideToolInvocations from a request.
      'Gemini with search (runs a forced tool|gives a typed answer)',
    ],
    unloaded: ['typescript-oldest'],
    compiler: 'typescript-oldest',
    checksTypes: true,
  },
  between: {
    folder: 'between',
    tests: [
      `${PROVIDERS}(contract|openai|anthropic|gemini)`,
      `${BULLMQ}calls`,
      ...[AI_SDK, LANGCHAIN, MCP_CLIENT, NEST],
    ],
    checksTypes: true,
  },
  crossed: { folder: 'crossed', tests: [AI_SDK, LANGCHAIN, `${BULLMQ}(calls|lifecycle)`] },
  unsupported: {
    folder: 'unsupported',
    tests: ['test/oldest/refusals'],
    // These two are there for the other libraries.
    unloaded: ['zod', '@modelcontextprotocol/sdk'],
  },
  // The repository's own versions, whose tests are `npm test`.
  newest: { checksTypes: true },
};
