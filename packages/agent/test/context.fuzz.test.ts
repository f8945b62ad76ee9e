import fc from 'fast-check';
import { RequireApproval } from 'toolwright';
import { Brain, Chain, ChatLLM, DeskLLM } from 'toolwright/agent';
import { playing, sentText } from './context-helpers';
import { approving, expectWellFormed, registryOf, results, tool } from './helpers';

const options = {
  numRuns: Number(process.env.FUZZ_RUNS ?? 40),
  seed: Number(process.env.FUZZ_SEED ?? 5),
};

const textOf = ({ n, size }) => `(${n}${'.'.repeat(size)}${n})`;
const tools = registryOf(
  tool('plain', textOf),
  tool('brief', textOf, { retain: 1 }),
  tool('lasting', textOf, { retain: 4 }),
  tool('policy', textOf, { retain: 'always' }),
  tool('gated', textOf, { interceptors: [RequireApproval()] }),
  tool('trim', (args, { intermediate }) => {
    intermediate.context.intermediateMsgs.splice(0, 2);
    return textOf(args);
  }),
);
const call = fc.record({
  name: fc.constantFrom('plain', 'plain', 'plain', 'brief', 'lasting', 'policy', 'gated', 'trim'),
  size: fc.constantFrom(0, 150, 600, 600, 2000, 15_000),
});
const steps = fc.array(fc.array(call, { minLength: 1, maxLength: 3 }), {
  maxLength: 12,
  size: 'max',
});
const settings = fc.record({
  layout: fc.constantFrom('in-place', 'append-only'),
  maxContextChars: fc.integer({ min: 4000, max: 14_000 }),
  maxTraceChars: fc.constantFrom(1500, 100_000),
  summarize: fc.constantFrom(undefined, { generate: async () => ({ text: '<desk:'.repeat(400) }) }),
});

const onDesk = (calls) => ({
  text: calls
    .map((one) => `<desk:call name="${one.name}">${JSON.stringify(one.arguments)}</desk:call>`)
    .join(''),
});

it('shows the prompts, the input and the newest results within any bound, and loses nothing', async () => {
  const turns = fc.array(steps, { minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(turns, settings, fc.boolean(), async (turns, settings, isDesk) => {
      const made = [];
      let [turn, think] = [0, 0];
      const model = playing(function* () {
        for (const step of turns[turn]) {
          const calls = step.map(({ name, size }, at) => ({
            name,
            arguments: { n: made.length + at, size },
          }));
          made.push(...calls.map((one) => textOf(one.arguments)));
          const sent = sentText(yield isDesk ? onDesk(calls) : { toolCalls: calls });
          for (const text of [`Turn ${turn}.`, `Think ${think}.`]) expect(sent).toContain(text);
          const newest = made.slice(-calls.length);
          const fit = newest.join().length < settings.maxContextChars - 3000;
          for (const text of newest) expect(sent).toContain(fit ? text : text.slice(0, 2));
        }
      });
      const position = isDesk ? 'current_desk_screenshot_prompt' : 'system_msg_prompt';
      const prompts = { [position]: () => `Think ${++think}.` };
      const llm = new (isDesk ? DeskLLM : ChatLLM)({ model, prompts, ...settings });
      const brain = new Brain({ chain: new Chain({ name: 'agent', llm, tools }) });

      for (; turn < turns.length; turn++) {
        let result = await brain.run(`Turn ${turn}.`, { conversationId: 'c' });
        while (result.pending)
          result = await brain.resume({ conversationId: 'c', ...approving(result) });
        expect(result.error).toBeUndefined();
      }
      for (const request of model.requests) {
        expectWellFormed(request);
        expect(sentText(request).length).toBeLessThanOrEqual(settings.maxContextChars);
      }
      const stored = await brain.memory.recall('c');
      expect(results(stored.flatMap((one) => one.intermediateTrace?.records ?? []))).toEqual(made);
    }),
    options,
  );
}, 3_600_000);
