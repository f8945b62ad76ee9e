import { inspect } from 'node:util';
import { clerk } from './world';

/** All that a log or a tracer could make of a value, an error's stack and cause included. */
export const dump = (value) => inspect(value, { depth: null, maxStringLength: null });

/** A loop of the user's own. It has whole results, and passes on their text. */
export function overRegistry(registry, deps = clerk()) {
  return {
    list: async () => (await registry.allowed(deps)).list().map(({ name }) => name),
    async call(name, args, decide) {
      const texts = [];
      const send = async (approval) => {
        let last;
        for await (last of registry.stream({ name, arguments: args }, { deps, ...approval })) {
          texts.push(last.resultForLlm, last.fullText);
        }
        return last;
      };
      const { error, meta } = await send({});
      if (error?.code === 'approval_required' && decide(meta.arguments)) {
        await send({ approved: true, approvedArguments: meta.arguments });
      }
      return texts;
    },
  };
}

export const OWN_DENIAL = 'the program keeps a "no" to itself';

/** Hands tools over while all are open, so that calls of the others reach the registry later. */
export function beforeAccessEnds(registry, handOver) {
  const deps = { role: 'owner' };
  const tools = handOver(registry.enable('retired'), deps);
  registry.disable('retired');
  Object.assign(deps, clerk());
  return tools;
}
