// Jest cannot `require` TypeBox's ES modules, so the sources get the same CommonJS as the build does.
const { execFileSync } = require('node:child_process');
const { compileFunction } = require('node:vm');

const code = execFileSync(require.resolve('esbuild/bin/esbuild'), ['--bundle', '--format=cjs'], {
  input: "export { Check } from 'typebox/schema';",
  encoding: 'utf8',
});
compileFunction(code, ['module', 'RegExp'])(module, RegExp);
