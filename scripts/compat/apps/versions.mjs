import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { checkSmall } from '../expected.mjs';

export async function nest10(project, { unbundled, farSide }) {
  await project.run(['tsc']);
  assert.deepEqual(await project.report(['node', 'dist/main.js']), unbundled);
  await project.run(['jest', '--preset', 'ts-jest', '--runInBand', '--testTimeout=60000'], {
    env: { SERVER_URL: farSide },
  });
}

/** The install is most of the test: these versions are older than any that is supported. */
export async function unsupported(project) {
  checkSmall(await project.report(['tsx', 'print-small.ts']));
}

const RESOLUTIONS = {
  commonjs: (version) => ({
    module: 'commonjs',
    moduleResolution: version < 6 ? 'node10' : undefined,
  }),
  nodenext: () => ({ module: 'nodenext' }),
  bundler: () => ({ module: 'esnext', moduleResolution: 'bundler' }),
};

/** The packages whose types the other entries' declarations name. */
const INTEGRATIONS = [
  ...['openai', '@anthropic-ai/sdk', '@google/genai', '@langchain/core', 'ai', 'bullmq', 'ioredis'],
  ...['@modelcontextprotocol/client', '@modelcontextprotocol/server', '@nestjs/common', 'rxjs'],
  ...['pg', '@types/pg', '@types/node'],
];

export async function typescript(project) {
  assert.deepEqual(await faultsOf(project, 'portable.ts', [], 'commonjs'), []);

  const { packages } = JSON.parse(readFileSync('package-lock.json'));
  await project.install(
    ...INTEGRATIONS.map((name) => `${name}@${packages[`node_modules/${name}`].version}`),
  );
  // A library's faults under an old compiler are its own, and its users have chosen around them.
  const isOurs = (fault) => !/ node_modules\/(?!toolwright\/|typebox\/|@sinclair\/)/.test(fault);
  assert.deepEqual((await faultsOf(project, 'integrations.ts', ['node'])).filter(isOurs), []);
}

/** Compilers before 7 are slow, so they check other packages' files under one resolution at most. */
async function faultsOf(project, file, types, wholeUnder) {
  const faults = [];
  for (const version of [5.4, 5.9, 6, 7]) {
    for (const [name, resolution] of Object.entries(RESOLUTIONS)) {
      const compilerOptions = {
        ...resolution(version),
        target: 'es2022',
        types,
        strict: true,
        noEmit: true,
        skipLibCheck: false,
        skipDefaultLibCheck: true,
        esModuleInterop: true,
        experimentalDecorators: true,
      };
      writeFileSync(
        project.path('tsconfig.json'),
        JSON.stringify({ compilerOptions, files: [file] }),
      );
      const compiler = `typescript-${version}`;
      const isWhole = version >= 7 || name === wholeUnder;
      const command = isWhole ? [`node_modules/${compiler}/bin/tsc`] : ['check-ours.js', compiler];
      await project.run(['node', ...command]).catch((error) => {
        const lines = error.stdout.split('\n').filter((line) => /error TS\d+/.test(line));
        if (lines.length === 0) throw error;
        faults.push(...lines.map((line) => `${version} ${name}: ${line.slice(0, 300)}`));
      });
    }
  }
  return faults;
}
