// What any TypeScript project gives webpack, and nothing for Toolwright.
const { resolve } = require('node:path');
const webpack = require('webpack');

const [entry, folder] = process.argv.slice(2);

const config = {
  mode: 'production',
  entry: resolve(entry),
  target: 'node',
  output: { path: resolve(folder), filename: 'main.js' },
  resolve: { extensions: ['.ts', '.js'] },
  module: { rules: [{ test: /\.ts$/, loader: 'ts-loader', options: { transpileOnly: true } }] },
};

webpack(config, (error, stats) => {
  if (error) throw error;
  if (stats.hasErrors()) throw new Error(stats.toString('errors-only'));
  console.log(
    JSON.stringify(stats.toJson('errors-warnings').warnings.map(({ message }) => message)),
  );
});
