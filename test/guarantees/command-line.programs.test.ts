import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { useProject } from '../../packages/cli/test/support/project';
import { describeDoor } from './contract';

const { folder, write, start, run } = useProject(['zod']);
const NO_DENIAL = 'a person who declines sends nothing';

beforeAll(() =>
  write({
    'world.ts': readFileSync(join(__dirname, 'world.ts'), 'utf8'),
    'till.ts': `
      import { appendFileSync } from 'node:fs';
      import { clerk, registryOf } from './world';
      export const deps = clerk();
      export default registryOf((one) => appendFileSync('log', JSON.stringify(one) + '\\n'));`,
  }),
);
beforeEach(() => write({ log: '' }));

const linesOf = (text) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
const records = () => linesOf(readFileSync(join(folder, 'log'), 'utf8'));

describeDoor('the command line', {
  missesDenial: NO_DENIAL,
  open: () => ({
    records,
    list: async () =>
      JSON.parse((await run('list', 'till.ts', '--json')).stdout).map(({ name }) => name),
    async call(name, args, decide) {
      const send = (...flags) =>
        run('call', 'till.ts', name, JSON.stringify(args), '--json', ...flags);
      const first = await send();
      const { error, arguments: shown } = JSON.parse(first.stdout);
      if (error?.code !== 'approval_required' || !decide(shown)) return first;
      return send('--approve-as', JSON.stringify(shown));
    },
  }),
});

let address;

describeDoor('the inspector', {
  missesDenial: NO_DENIAL,
  async open() {
    const url = new URL(await (address ??= start(['inspect', 'till.ts']).url()));
    async function ask(route, body = {}) {
      const request = { method: 'POST', body: JSON.stringify(body) };
      return linesOf(
        await (await fetch(new URL(`/api/${route}${url.search}`, url), request)).text(),
      );
    }
    return {
      records,
      list: async () => (await ask('tools'))[0].tools.map(({ name }) => name),
      async call(name, args, decide) {
        const body = { name, arguments: JSON.stringify(args) };
        const events = await ask('call', body);
        const { error, arguments: shown } = events.at(-1).result;
        if (error?.code !== 'approval_required' || !decide(shown)) return events;
        return ask('call', { ...body, approved: true, approvedArguments: shown });
      },
    };
  },
});
