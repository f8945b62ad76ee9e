import 'reflect-metadata';
import { Type } from '@sinclair/typebox';
import { IsInt, IsString } from 'class-validator';
import { EndsRun, RequireApproval, Tool, ToolRegistry } from 'toolwright';
import { Brain, DCChains, DeskLLM, ParallelChains, SeqChains } from 'toolwright/agent';
import { z } from 'zod';
import {
  allText,
  approving,
  calls,
  collect,
  expectWellFormed,
  registryOf,
  results,
  scripted,
  tool,
} from './helpers';

const output = Type.Object({ city: Type.String(), days: Type.Integer() });
const trip = { city: 'Oslo', days: 3 };
const answer = (args = trip) => calls(['final_answer', args]);
const pay = tool('pay', () => 'paid', { interceptors: [RequireApproval()] });
const asJson = (value) => JSON.parse(JSON.stringify(value));

class Trip {
  @IsString() city: string;
  @IsInt() days: number;
}

describe('output', () => {
  it.each([
    ['TypeBox', output],
    ['Zod', z.object({ city: z.string(), days: z.number().int() })],
    ['a DTO', Trip],
  ])('gives a validated value for %s, with repair', async (_, schema) => {
    const chain = scripted('c', [answer("{'city': 'Oslo', 'days': '3',}")], { output: schema });
    const result = await chain.run('go');
    expect(result).toMatchObject({ state: 'succeeded', value: trip, output: JSON.stringify(trip) });
    expect(result.value instanceof Trip).toBe(schema === Trip);
    expect(chain.requests[0].tools.map(({ name }) => name)).toEqual(['final_answer']);
  });

  it.each([
    [Type.Array(Type.Number()), [1, 2]],
    [Type.Tuple([Type.String(), Type.Number()]), ['a', 2]],
    [Type.String(), 'yes'],
    [Type.Boolean(), false],
  ])('takes an answer that is no object, as a call or as text: %#', async (schema, value) => {
    for (const reply of [answer({ input: value }), JSON.stringify(value)]) {
      const tools = new ToolRegistry({ repair: false });
      const result = await scripted('c', [reply], { output: schema, tools }).run('go');
      expect([result.value, result.output]).toEqual([value, JSON.stringify(value)]);
    }
  });

  it('takes a text reply that is valid JSON, in a fence too', async () => {
    const chain = scripted('c', ['```json\n{"city":"Oslo","days":3}\n```'], { output });
    expect((await chain.run('go')).value).toEqual(trip);
  });

  it('corrects a wrong call, prose, wrong JSON, silence and a cut-off reply', async () => {
    const wrong = [answer({ city: 'Oslo' }), 'Oslo, I think.', '{"city":7,"days":3}', ''];
    const cutOff = { text: JSON.stringify(trip), finish: 'length' };
    const chain = scripted('c', [...wrong, cutOff, answer()], { output });
    expect((await chain.run('go')).value).toEqual(trip);
    const told = chain.requests.slice(1).map(({ messages }) => messages.at(-1).content);
    expect(told).toEqual([
      expect.stringContaining('/days'),
      'Give your answer by calling final_answer.',
      expect.stringContaining('/city'),
      'Give your answer by calling final_answer.',
      expect.stringContaining('cut off'),
    ]);
    chain.requests.forEach(expectWellFormed);
    expect(chain.requests[2].toolChoice).toBe('required');
  });

  it('does not take silence for an answer whose fields are all optional', async () => {
    const chain = scripted('c', ['', 'null', '{}'], { output: Type.Partial(output) });
    expect([(await chain.run('go')).value, chain.requests.length]).toEqual([{}, 3]);
  });

  it('fails when the answer stays wrong, with no value', async () => {
    const replies = [answer({ city: 1 }), '{"city":1}'];
    const result = await scripted('c', replies, { output, maxThinkTimes: 2 }).run('go');
    expect(result).toMatchObject({
      state: 'failed',
      error: { message: expect.stringContaining('no valid answer in 2') },
    });
    expect(result).not.toHaveProperty('value');
  });

  it('works on a desk', async () => {
    const reply = `<desk:call name="final_answer">${JSON.stringify(trip)}</desk:call>`;
    const chain = scripted('c', ['Oslo.', reply], { output, LLM: DeskLLM });
    expect((await chain.run('go')).value).toEqual(trip);
    expect(allText(chain.requests[1])).toMatch(
      /"name":"final_answer"[^]*Call a tool in this reply/,
    );
  });

  it('streams no call for the answer, and voids a text that it sent back', async () => {
    const events = await collect(scripted('c', ['Oslo.', answer()], { output }).stream('go'));
    expect(events.map(({ type }) => type)).toEqual(['text_delta', 'text_reset', 'done']);
    expect(JSON.parse(events[2].output)).toEqual(trip);
  });

  it('reaches a sequence, a brain, a planner and the results of parallel chains', async () => {
    const typed = () => scripted('typed', [answer()], { output, description: 'Plans.' });
    const sequence = new SeqChains({ name: 's', chains: [scripted('a', ['x']), typed()] });
    const brain = new Brain({ chain: sequence });
    expect((await brain.run('go', { conversationId: 'a' })).value).toEqual(trip);
    expect((await brain.memory.recall('a')).at(-1).content).toBe(JSON.stringify(trip));

    const replies = [calls(['typed', { task: 'go' }]), 'ok'];
    const planned = await scripted('p', replies, { Kind: DCChains, chains: [typed()] }).run('go');
    expect([results(planned.intermediateMsgs), planned.value]).toEqual([
      [JSON.stringify(trip)],
      undefined,
    ]);

    const paying = scripted('b', [calls(['pay']), 'ok'], { tools: [pay] });
    const both = new ParallelChains({ name: 'both', chains: [typed(), paying] });
    const paused = await both.run('go');
    const resumed = await both.resume(asJson(paused.checkpoint), approving(paused));
    expect(resumed.results[0].value).toEqual(trip);
  });

  it.each([
    [{ approved: true }, 3],
    [{ approved: false }, 0],
    [{ approved: true, arguments: { euros: 1 } }, 0],
  ])('keeps an answer given beside a held call only if that went as asked: %j', async (p, days) => {
    const replies = [calls(['pay', {}, 'p'], ['final_answer', trip]), answer({ ...trip, days: 0 })];
    const chain = scripted('c', replies, { output: Trip, tools: [pay] });
    const { checkpoint } = await chain.run('go');
    const { value } = await chain.resume(asJson(checkpoint), { decisions: { p } });
    expect([value instanceof Trip, value.days]).toEqual([true, days]);
  });

  it('refuses a malformed schema, and another final_answer, at load', async () => {
    expect(() => scripted('desk', [], { output: { type: 'strin' } })).toThrow(/^desk: output must/);
    @Tool({ description: 'Answers.' })
    class FinalAnswer {
      run() {}
    }
    const clash = /desk: a chain with output .* FinalAnswer has the same name\. Rename/;
    expect(() => scripted('desk', [], { output, tools: [FinalAnswer] })).toThrow(clash);
    const chains = [scripted('final_answer', [])];
    expect(() => scripted('desk', [], { output, Kind: DCChains, chains })).toThrow(/Rename/);
    const late = scripted('desk', [], { output, tools: () => registryOf(FinalAnswer) });
    expect((await late.run('go')).error.message).toMatch(clash);
    const untyped = scripted('desk', [calls(['final_answer']), 'ok'], { tools: [FinalAnswer] });
    expect((await untyped.run('go')).output).toBe('ok');
  });
});

describe('@EndsRun', () => {
  const ticket = { id: 7, at: new Date(0) };
  @Tool({ description: 'Hands over.', params: Type.Object({ team: Type.String() }) })
  @EndsRun()
  class Escalate {
    run() {
      return ticket;
    }
  }
  const escalate = ['escalate', { team: 'a' }];

  it('ends the run once its batch is done, and only by a successful call', async () => {
    const note = jest.fn();
    const replies = [calls(['escalate']), calls(escalate, ['note'])];
    const brain = new Brain({
      chain: scripted('c', replies, { tools: [Escalate, tool('note', note)] }),
    });
    const result = await brain.run('go', { conversationId: 'a' });
    expect(result).toMatchObject({ state: 'succeeded', output: JSON.stringify(ticket) });
    expect(result.value).toBe(ticket);
    expect(note).toHaveBeenCalledTimes(1);
    expect((await brain.memory.recall('a')).at(-1).content).toBe(result.output);
  });

  it('ends it after a pause of the same batch', async () => {
    const chain = scripted('c', [calls(escalate, ['pay'])], { tools: [Escalate, pay] });
    const paused = await chain.run('go');
    const result = await chain.resume(asJson(paused.checkpoint), approving(paused));
    expect(result).toMatchObject({ state: 'succeeded', value: asJson(ticket) });
  });

  it('keeps what a hook hid out of the checkpoint', async () => {
    const hide = { intercept: async (_, next) => ({ ...(await next()), resultForLlm: '***' }) };
    const end = tool('end', () => ({ pin: 'hunter2' }), { endsRun: true, interceptors: [hide] });
    const { checkpoint } = await scripted('c', [calls(['end'], ['pay'])], {
      tools: [end, pay],
    }).run('go');
    expect(JSON.stringify(checkpoint)).not.toContain('hunter2');
  });

  it.each([
    [trip, trip],
    [{ city: 7 }, undefined],
  ])('gives a chain with output a value only if it fits: %j', async (given, value) => {
    const tools = [tool('end', () => given, { endsRun: true })];
    const result = await scripted('c', [calls(['end'])], { output, tools }).run('go');
    expect([result.state, result.value]).toEqual(['succeeded', value]);
  });
});
