import { clientOf, ERAS } from '../../packages/mcp/test/support';
import { dump } from './adapters';
import { describeDoor } from './contract';
import { clerk, registryOf } from './world';

describe.each(ERAS)('with a %s client', (era) => {
  describeDoor('MCP', {
    cannotAsk: 'the server has no reviewer',
    async open(record) {
      const client = await clientOf(registryOf(record), era, { authenticate: clerk });
      return {
        list: async () => (await client.listTools()).tools.map(({ name }) => name),
        async call(name, args) {
          const steps = [];
          const onprogress = (step) => steps.push(step);
          const _meta = { approved: true, approvedArguments: args };
          const answer = client.callTool({ name, arguments: args, _meta }, { onprogress });
          return dump([await answer.catch((error) => error), steps]);
        },
      };
    },
  });
});
