import { RequireApproval } from 'toolwright';
import { afterTest, newQueue, until } from '../../packages/bullmq/test/support/setup';
import { overRegistry, OWN_DENIAL } from './adapters';
import { describeDoor } from './contract';
import { registryOf, watch } from './world';

const guardOfPay = RequireApproval((_, { invocation }) => invocation.tool.name.startsWith('pay'));

describe.each([
  ['the worker', []],
  ['both sides', [guardOfPay]],
])('with guards on %s', (_, interceptors) => {
  describeDoor('the queue', {
    missesDenial: OWN_DENIAL,
    async open(record) {
      const { serve, connect, redis, queue } = newQueue();
      await serve(registryOf(record, { side: 'back' }));
      const { registry } = await connect({ deps: (deps) => deps }, { interceptors });
      const door = overRegistry(watch(registry, record));
      return {
        list: door.list,
        async call(...given) {
          const monitor = await redis.monitor();
          afterTest(() => monitor.disconnect());
          const commands = [];
          monitor.on('monitor', (_time, words) => commands.push(words.join(' ')));
          const texts = await door.call(...given);
          await redis.echo(`end of ${queue}`);
          await until(() => commands.some((line) => line.endsWith(`end of ${queue}`)));
          // The catalog names every tool, and never leaves the program.
          const isCatalog = (line) => line.includes('"restricted"');
          return [texts, commands.filter((line) => line.includes(queue) && !isCatalog(line))];
        },
      };
    },
  });
});
