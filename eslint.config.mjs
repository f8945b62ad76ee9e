import { readdirSync, readFileSync } from 'node:fs';
import { builtinModules } from 'node:module';
import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

const NODE_MODULE = `^(node:|(${builtinModules.join('|').replaceAll('/', '\\x2f')})$)`;
const NODE_GLOBALS = [
  'Buffer',
  'process',
  'global',
  'setImmediate',
  'clearImmediate',
  '__dirname',
  '__filename',
];
const ANYWHERE = 'This entry must run without Node.';

const CORE = new URL('packages/core/src/', import.meta.url);
/** The members that the published types leave out, and the state of a call. */
const INTERNAL_MEMBERS = readdirSync(CORE, { recursive: true })
  .filter((file) => /^(call|types)\b.*\.ts$/.test(file))
  .flatMap((file) => {
    const marked = /@internal.*\n\s*(?:static |get |readonly )*(\w+)/g;
    return Array.from(readFileSync(new URL(file, CORE), 'utf8').matchAll(marked), ([, n]) => n);
  })
  .filter((name) => name !== 'constructor')
  .concat('settings', 'definition', 'hooks');
/** What `toolwright` and `toolwright/agent` export. */
const PUBLIC_NAMES = ['core', 'agent'].flatMap((name) => {
  const entry = readFileSync(new URL(`packages/${name}/src/public.ts`, import.meta.url), 'utf8');
  return entry.match(/\w+(?=,| \})/g);
});
/** Small helpers that know nothing of tools or models. */
const PLUMBING = ['isRecord', 'preview', 'remember', 'shortHash', 'unknownOptions', 'wellFormed'];
const PUBLIC_HOOKS = 'A guard uses only the hooks that users get.';

export default typescript.config(
  { ignores: ['dist/', 'coverage/', '.toolwright/', '**/node_modules/'] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      // `require` is how a library is loaded on first use without making the caller asynchronous.
      '@typescript-eslint/no-require-imports': 'off',
      '@typescript-eslint/no-unused-vars': [
        'error',
        { argsIgnorePattern: '^_', varsIgnorePattern: '^_', ignoreRestSiblings: true },
      ],
      eqeqeq: 'error',
    },
  },
  {
    // These entries run on Bun, Deno and workerd, and in bundles with no `require`.
    files: ['packages/{core,agent,providers,openapi,ui}/src/**'],
    rules: {
      '@typescript-eslint/no-restricted-imports': [
        'error',
        { patterns: [{ regex: NODE_MODULE, allowTypeImports: true, message: ANYWHERE }] },
      ],
      'no-restricted-syntax': [
        'error',
        {
          selector: `:matches(CallExpression[callee.name=require], ImportExpression) > Literal[value=/${NODE_MODULE}/]`,
          message: ANYWHERE,
        },
      ],
      'no-restricted-globals': [
        'error',
        ...NODE_GLOBALS.map((name) => ({ name, message: ANYWHERE })),
      ],
    },
  },
  {
    files: ['packages/providers/src/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            {
              regex: '/(core|agent)/src$',
              allowImportNames: [...PUBLIC_NAMES, ...PLUMBING],
              message: 'A provider uses what users get. Take it from the kit, if it belongs there.',
            },
          ],
        },
      ],
    },
  },
  {
    files: ['packages/core/src/guards/*.ts'],
    // It makes a decorator of the hooks, as `Intercept` does for users.
    ignores: ['packages/core/src/guards/guard.ts'],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            {
              regex: '^\\.\\./(?!support/|types/|call/(context|interceptor|tool-return)$)',
              message: PUBLIC_HOOKS,
            },
            {
              group: ['../call/tool-return'],
              allowImportNames: ['toolReturn', 'OUTCOME_UNKNOWN', 'CANCELLED_BEFORE_RUN'],
              message: PUBLIC_HOOKS,
            },
          ],
        },
      ],
      'no-restricted-properties': [
        'error',
        ...Array.from(new Set(INTERNAL_MEMBERS), (property) => ({
          property,
          message: PUBLIC_HOOKS,
        })),
      ],
    },
  },
);
