import { RequireApproval } from 'toolwright';
import { Brain, DCChains } from 'toolwright/agent';
import { Container } from 'toolwright/kit';
import {
  approving,
  calls,
  collect,
  lines,
  metaOf,
  never,
  results,
  scripted,
  tool,
} from './helpers';

class Custom extends Container {
  constructor(chains, next) {
    super({ name: 'own', chains });
    this.nextMove = next;
  }
}

const usage = { inputTokens: 1, outputTokens: 2 };
const tools = [
  tool('pay', () => 'paid', { interceptors: [RequireApproval()] }),
  tool('look', () => 'seen'),
];

it('pauses and resumes with its choice and its state, without being asked again', async () => {
  const [idle, payer] = [
    scripted('idle', []),
    scripted('payer', [calls(['pay']), 'done'], { tools }),
  ];
  const next = jest.fn(async ({ last, state, deps }) =>
    last
      ? { output: `${last.chain.name} ${last.output} ${state.n} ${deps}` }
      : { chain: payer, input: 'Pay.', state: { n: 7 } },
  );
  const paused = await new Custom([idle, payer], next).run('go');
  const checkpoint = JSON.parse(JSON.stringify(paused.checkpoint));
  const resume = (chains) =>
    new Custom(chains, next).resume(checkpoint, { ...approving(paused), deps: 'new' });

  await expect(resume([payer, idle])).rejects.toMatchObject({ code: 'invalid_checkpoint' });
  const { output, input } = await resume([idle, payer]);
  expect([output, next.mock.calls.length]).toEqual(['payer done 7 new', 2]);
  expect(lines(payer.requests[1])).toEqual(['user: Pay.', 'assistant: ', 'tool: paid']);
  expect(results(input.intermediateTrace.records)).toEqual(['paid']);
});

it('streams, sums usage and keeps the trace, under a planner and a brain', async () => {
  const round = [
    { ...calls(['look']), usage },
    { text: 'fine', usage },
  ];
  const worker = scripted('worker', [...round, ...round], { tools });
  const twice = new Custom([worker], ({ index }) => (index < 2 ? { chain: worker } : undefined));
  const chain = scripted('planner', [calls(['own', { task: 'Go.' }]), 'ok'], {
    Kind: DCChains,
    chains: [twice],
  });
  const stream = new Brain({ chain }).stream('go', { conversationId: 'a' });
  const events = (await collect(stream)).filter(({ type }) => type === 'tool_result');

  expect(events.map(({ chainName, text }) => `${chainName} ${text}`)).toEqual([
    'worker seen',
    'worker seen',
    'planner fine',
  ]);
  expect(stream.result.usage).toEqual({ inputTokens: 4, outputTokens: 8 });
  expect(results(worker.requests[2].messages)).toEqual(['seen']);
  const { records } = stream.result.input.intermediateTrace;
  expect(new Set(records.map((record) => metaOf(record).span_id)).size).toBe(3);
});

it('may go on from a child that failed', async () => {
  const chains = [scripted('first', [new Error('down')]), scripted('spare', ['ok'])];
  const fallback = ({ index, last }) =>
    last?.state === 'succeeded' ? undefined : { chain: chains[index] };
  const { state, error } = await new Custom(chains, fallback).run('go');
  expect([state, error]).toEqual(['succeeded', undefined]);
});

it('ends at an abort, even while next hangs', async () => {
  const controller = new AbortController();
  const own = new Custom([scripted('c', [])], () => (controller.abort(), never()));
  expect((await own.run('go', { signal: controller.signal })).state).toBe('aborted');
});

it.each([
  ['not among its chains', () => ({ chain: scripted('other', ['ok']) })],
  ['not content', (chain) => ({ chain, input: 5 })],
  ['not plain JSON', (chain) => ({ chain, state: new Map() })],
  ['not { chain } or { output }', (chain) => chain],
  ['before any chain had run', () => undefined],
  ['its own error', () => Promise.reject(new Error('its own error'))],
])('fails on a move with: %s', async (message, move) => {
  const chain = scripted('c', ['ok']);
  const { state, error } = await new Custom([chain], () => move(chain)).run('go');
  expect([state, error.message]).toEqual(['failed', expect.stringContaining(message)]);
});

it('lets a timer abort a loop of children that never wait', async () => {
  const failing = scripted('failing', []);
  const forever = new Custom([failing], ({ index }) =>
    index < 5000 ? { chain: failing } : undefined,
  );
  const controller = new AbortController();
  setTimeout(() => controller.abort());
  expect((await forever.run('go', { signal: controller.signal })).state).toBe('aborted');
});
