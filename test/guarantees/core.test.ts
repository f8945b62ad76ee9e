import { defineTool, Neural } from 'toolwright';
import { OWN_DENIAL, overRegistry } from './adapters';
import { describeDoor } from './contract';
import { clerk, registryOf, toolsOf } from './world';

describeDoor('a registry', {
  missesDenial: OWN_DENIAL,
  open: (record) => overRegistry(registryOf(record)),
});

describeDoor('a LoadedTool', {
  missesDenial: OWN_DENIAL,
  open(record) {
    const registry = registryOf(record);
    // A program gets whole errors from this door, so what a model would read is in the events.
    const results = [];
    registry.events.on('result', (result) => results.push(result));
    registry.events.on('progress', (result) => results.push(result));
    return {
      async list() {
        const view = await registry.allowed(clerk());
        const names = toolsOf(record).map(({ name }) => name);
        return names.filter((name) => view.get(name)?.enabled);
      },
      async call(name, args, decide) {
        const send = (approval) => registry.get(name).call(args, { deps: clerk(), ...approval });
        await send({}).catch(async ({ code, message }) => {
          // A disabled tool gives no event.
          if (results.length === 0) results.push({ resultForLlm: message, meta: {} });
          const approvedArguments = results.at(-1)?.meta.arguments;
          if (code !== 'approval_required' || !decide(approvedArguments)) return;
          await send({ approved: true, approvedArguments });
        });
        return results.map(({ resultForLlm }) => resultForLlm);
      },
    };
  },
});

describeDoor('a neural', {
  cannotList: 'it has no list',
  cannotAsk: 'no person stands behind a tool that calls another',
  open(record) {
    const relay = defineTool({
      name: 'relay',
      description: 'Passes a call on.',
      params: { type: 'object', additionalProperties: true },
      mergeContext: true,
      run: ({ name, args }, { neural }) =>
        neural.call(name, args, { approved: true }).catch(({ message }) => message),
    });
    const door = overRegistry(registryOf(record, { neural: new Neural() }).register(relay));
    return { call: (name, args, decide) => door.call('relay', { name, args }, decide) };
  },
});
