import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import type { Config } from 'jest';

const { paths } = JSON.parse(readFileSync('tsconfig.json', 'utf8')).compilerOptions as {
  paths: Record<string, [string]>;
};

// Sources and `.test.ts` files are CommonJS, as the package is. A `.test.mts` file is an ES
// module, for libraries that load in no other way.
const shared: Config = {
  moduleNameMapper: {
    ...Object.fromEntries(
      Object.entries(paths).map(([entry, [file]]) => [`^${entry}$`, `<rootDir>/${file}`]),
    ),
    '^typebox/schema$': '<rootDir>/test/support/typebox-check.cjs',
  },
  modulePathIgnorePatterns: [
    '<rootDir>/dist/',
    '<rootDir>/\\.toolwright/[^/]*dist',
    '<rootDir>/\\.toolwright/oldest/',
    '<rootDir>/\\.toolwright/released/',
    '<rootDir>/scripts/bench/peers/',
    '<rootDir>/test/oldest/(.*/)?package\\.json',
  ],
  ...(process.env.TOOLWRIGHT_OLD_VERSIONS && { resolver: '<rootDir>/test/oldest/resolver.cjs' }),
  moduleFileExtensions: ['ts', 'mts', 'js', 'mjs', 'cjs', 'json'],
  extensionsToTreatAsEsm: ['.mts'],
  transform: {
    '\\.ts$': ['ts-jest', { tsconfig: 'tsconfig.jest.json' }],
    '\\.mts$': ['ts-jest', { tsconfig: 'tsconfig.jest-esm.json', useESM: true }],
  },
};

/** `npm test` runs `unit`. The others start programs, or need data, servers or other libraries. */
const SUITES = ['programs', 'corpus', 'services', 'browser', 'live', 'versions', 'python'];
/** Property tests and very large inputs, which need nothing but time. */
const STRESS = ['fuzz', 'large'];

// Jest's sandbox makes each read of a global a slow call, unless it is passed in as an argument.
const sandboxInjectedGlobals = [
  'Object',
  'Array',
  'Number',
  'String',
  'JSON',
  'Math',
  'Map',
  'Set',
];

const config: Config = {
  testTimeout: 60_000,
  // Many tests wait on child processes, so even two cores gain from two workers.
  maxWorkers: Math.min(availableParallelism(), 4),
  projects: [
    {
      ...shared,
      displayName: 'unit',
      sandboxInjectedGlobals,
      testRegex: '\\.test\\.m?ts$',
      testPathIgnorePatterns: [
        '/test/consumer/',
        '/node_modules/',
        '<rootDir>/(.*/)?\\.toolwright/',
        `\\.(${[...SUITES, ...STRESS].join('|')})\\.test\\.`,
      ],
    },
    {
      ...shared,
      displayName: 'stress',
      sandboxInjectedGlobals,
      testRegex: `\\.(${STRESS.join('|')})\\.test\\.m?ts$`,
    },
    // The tests that the manual shows, once `test/docs` has copied them out.
    { ...shared, displayName: 'manual', testRegex: '/\\.toolwright/docs/.*\\.test\\.ts$' },
    ...SUITES.map((suite) => ({
      ...shared,
      displayName: suite,
      testRegex: `\\.${suite}\\.test\\.m?ts$`,
    })),
  ],
};

export default config;
