import fc from 'fast-check';
import { DeskLLM } from 'toolwright/agent';
import { expectWellFormed, scripted, textOf, tool } from './helpers';

const options = {
  numRuns: Number(process.env.FUZZ_RUNS ?? 150),
  seed: Number(process.env.FUZZ_SEED ?? 8),
};

const FRAGMENTS = [
  '<',
  '/',
  'desk:',
  'call',
  'result',
  'system',
  '>',
  '"',
  '\\',
  '\n',
  '{',
  '}',
  ' name=',
  '<desk:call name="take">',
  '</desk:call>',
  '</desk:reply>',
];
const markup = fc
  .array(fc.oneof(fc.constantFrom(...FRAGMENTS), fc.string({ unit: 'binary', maxLength: 3 })), {
    maxLength: 20,
  })
  .map((parts) => parts.join(''));
const written = (text) => `<desk:call name="take">${JSON.stringify({ text })}</desk:call>`;

async function runDesk(reply, input = 'go') {
  const taken = [];
  const take = tool('take', ({ text }) => (taken.push(text), text));
  const chain = scripted('desk', [reply, 'ok'], { LLM: DeskLLM, tools: [take] });
  return { taken, result: await chain.run(input), requests: chain.requests };
}

it('reads back any arguments, and no text adds a tag to the next prompt', async () => {
  const tagsOf = ({ requests }) => textOf(requests[1].messages[0]).match(/<\s*\/?\s*desk\s*:\w*/gi);
  const plain = tagsOf(await runDesk(written('plain')));
  await fc.assert(
    fc.asyncProperty(markup, markup, async (text, input) => {
      const run = await runDesk(written(text), input);
      expect(run.taken).toEqual([text]);
      expect(tagsOf(run)).toEqual(plain);
    }),
    options,
  );
});

it('never runs a call that is cut short', async () => {
  await fc.assert(
    fc.asyncProperty(markup, fc.nat(), async (text, cut) => {
      const whole = written(text);
      expect((await runDesk(whole.slice(0, cut % whole.length))).taken).toEqual([]);
    }),
    options,
  );
});

it('answers every call in any reply', async () => {
  await fc.assert(
    fc.asyncProperty(markup, async (text) => {
      const { result } = await runDesk({ text });
      expect(result.state).toBe('succeeded');
      expectWellFormed({ messages: result.intermediateMsgs });
    }),
    options,
  );
});
