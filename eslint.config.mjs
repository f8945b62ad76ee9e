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
    files: ['packages/{core,agent,providers,openapi}/src/**'],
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
);
