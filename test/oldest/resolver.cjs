// Jest's resolver under `npm run test:oldest`. It notes which copy of a pinned library each of our
// files is given, so that a run cannot pass on the repository's own.
const { appendFileSync } = require('node:fs');
const { join, sep } = require('node:path');

const stage = join(__dirname, '..', '..');
const { dependencies } = require(join(stage, 'package.json'));

/** The rules of the mock OpenAI server, which are today's whatever the client's age. */
const SERVER_RULES = 'openai/lib/transform';

/** Core's tests name Zod 4 as version 4 does. Version 3.25 has it too, under other names. */
const ZOD_4 = { zod: 'zod/v4', 'zod/mini': 'zod/v4-mini' };
const asksForZod4 = (request, { basedir }) =>
  Object.hasOwn(ZOD_4, request) && basedir.endsWith(join('core', 'test', 'schema'));

module.exports = (request, options) => {
  if (request === SERVER_RULES) {
    return options.defaultResolver(request, { ...options, basedir: join(stage, '..') });
  }
  const path = asksForZod4(request, options) ? ZOD_4[request] : request;
  const file = options.defaultResolver(path, options);
  const [name] = /^(@[^/]+\/)?[^/]*/.exec(request);
  if (Object.hasOwn(dependencies, name) && !options.basedir.includes(`${sep}node_modules${sep}`)) {
    appendFileSync(join(stage, 'loaded.jsonl'), `${JSON.stringify({ name, file })}\n`);
  }
  return file;
};
