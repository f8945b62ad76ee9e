// What any TypeScript project gives webpack, and nothing for Toolwright.
const { resolve } = require('node:path');
const webpack = require('webpack');

const [entry, target, folder] = process.argv.slice(2);

const config = {
  mode: 'production',
  entry: resolve(entry),
  target,
  output: { path: resolve(folder), filename: 'main.js' },
  resolve: { extensions: ['.ts', '.js'] },
  module: { rules: [{ test: /\.ts$/, loader: 'ts-loader', options: { transpileOnly: true } }] },
  // Its advice on the size of a web page.
  performance: false,
};

webpack(config, (error, stats) => {
  if (error) throw error;
  console.error(stats.toString('errors-warnings'));
  process.exitCode = Number(stats.hasErrors());
});
