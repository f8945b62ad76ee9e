// Toolwright's other costs, which the peers have no like for.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

import { z } from 'zod';

import { built, require } from './built.mjs';
import { cpuMicroseconds, figure, markdownTable, median, timePerRun } from './measure.mjs';
import * as floor from './side-by-side/floor.mjs';
import {
  ARGUMENTS,
  jsonSchema,
  smallResult,
  toolNames,
  VALID,
  zodSchema,
} from './side-by-side/work.mjs';

const { defineTool, ToolRegistry, userMessage } = built();
const { Chain, ChatLLM, DCChains, ParallelChains } = built('./agent');

async function inTurns(works, rounds = 5) {
  const samples = works.map(() => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, work] of works.entries()) samples[index].push(await work());
  }
  return samples.map((values) => median(values.slice(1)));
}

const toolOf = (params, name = 'find', returns) =>
  defineTool({ name, description: name, params, returns, run: smallResult });

function timedCall(params, text, { returns, sampleMs, ...options } = {}) {
  const registry = new ToolRegistry(options).register(toolOf(params, 'find', returns));
  return async () => {
    assert.ok((await registry.call({ name: 'find', arguments: text })).ok);
    return timePerRun(
      () => registry.call({ id: 'call_0', name: 'find', arguments: text }),
      sampleMs,
    );
  };
}

/** The six fields as a DTO. Plain JavaScript has no decorator syntax, so they are applied by hand. */
function dtoClass() {
  const rules = require('class-validator');
  const { Type } = require('class-transformer');
  const define = (fields) => {
    class Dto {}
    for (const [name, decorators] of Object.entries(fields)) {
      for (const decorate of decorators) decorate(Dto.prototype, name);
    }
    return Dto;
  };
  const Point = define({ lat: [rules.IsNumber()], lon: [rules.IsNumber()] });
  return define({
    query: [rules.IsString(), rules.MinLength(1)],
    limit: [rules.IsInt(), rules.Min(1), rules.Max(100)],
    sort: [rules.IsIn(['relevance', 'date', 'price'])],
    exact: [rules.IsOptional(), rules.IsBoolean()],
    tags: [rules.IsString({ each: true })],
    near: [rules.ValidateNested(), Type(() => Point)],
  });
}

/** What an application with this DTO would write without Toolwright. */
function dtoByHand(dto) {
  const { validate } = require('class-validator');
  const { plainToInstance } = require('class-transformer');
  return async (text) => {
    const instance = plainToInstance(dto, JSON.parse(text));
    assert.equal((await validate(instance)).length, 0);
    return JSON.stringify(await smallResult(instance));
  };
}

/** Only a whole process can be kept from making code, as workerd keeps its scripts. */
function callWithoutCodeGeneration() {
  const script = fileURLToPath(new URL('interpreted-call.mjs', import.meta.url));
  return Number(
    execFileSync(process.execPath, ['--disallow-code-generation-from-strings', script]),
  );
}

export async function kindsOfCall() {
  const dto = dtoClass();
  const byHand = dtoByHand(dto);
  const bare = floor.createCaller(floor.createTools(['find'], smallResult), 'find');
  const withDefault = jsonSchema();
  withDefault.properties.page = { type: 'integer', default: 1 };
  const interceptors = Array.from({ length: 3 }, () => ({ intercept: (_, next) => next() }));
  const reasoned = JSON.stringify({ ...ARGUMENTS, toolcall_reason: 'The user asked for it.' });
  const returns = {
    type: 'object',
    properties: { query: { type: 'string' }, found: { type: 'integer' } },
    required: ['query', 'found'],
  };
  // Many short turns, so that a drift in the machine's speed falls on each kind alike.
  const sampleMs = 50;
  const call = (params, text, options) => timedCall(params, text, { ...options, sampleMs });
  const kinds = {
    Floor: () => timePerRun(() => bare(VALID), sampleMs),
    'JSON Schema': call(jsonSchema(), VALID),
    'JSON Schema, filling in a default': call(withDefault, VALID),
    'JSON Schema, with `returns`': call(jsonSchema(), VALID, { returns }),
    Zod: call(zodSchema(z), VALID),
    'Zod, with `returns`': call(zodSchema(z), VALID, {
      returns: z.object({ query: z.string(), found: z.number().int() }),
    }),
    DTO: call(dto, VALID),
    'The same DTO by hand: `plainToInstance` and `validate`': () =>
      timePerRun(() => byHand(VALID), sampleMs),
    'A reason and three interceptors': call(jsonSchema(), reasoned, {
      thinkAugment: true,
      interceptors,
    }),
  };
  const times = await inTurns(Object.values(kinds), 31);
  const row = (kind, time) => [kind, figure(time), (time / times[0]).toFixed(1)];
  const rows = [
    ...Object.keys(kinds).map((kind, n) => row(kind, times[n])),
    row('JSON Schema, where code generation is forbidden', callWithoutCodeGeneration()),
  ];
  return markdownTable(['One call', 'µs', '× floor'], rows);
}

/** A chain that makes `steps` calls, and shows each request to `onRequest`. */
function steppingChain(steps, onRequest) {
  let count = 0;
  const generate = async (request) => {
    onRequest(request);
    return ++count <= steps
      ? { toolCalls: [{ name: 'find', arguments: VALID }] }
      : { text: 'done' };
  };
  const tools = new ToolRegistry().register(toolOf(jsonSchema()));
  return new Chain({
    name: 'bench',
    llm: new ChatLLM({ model: { generate } }),
    tools,
    maxThinkTimes: Infinity,
  });
}

function traceOf(count) {
  return Array.from({ length: count / 2 }, (_, n) => {
    const meta = {
      span_id: `s${Math.floor(n / 5)}`,
      parent_span_id: null,
      chain_name: 'a',
      state: 'succeeded',
    };
    const shared = { createdAt: n, additionalKwargs: { __trace_meta: JSON.stringify(meta) } };
    const toolCalls = [{ id: `c${n}`, name: 'find', arguments: VALID }];
    return [
      { id: `a${n}`, role: 'assistant', content: '', toolCalls, ...shared },
      { id: `t${n}`, role: 'tool', content: 'x'.repeat(200), toolCallId: `c${n}`, ...shared },
    ];
  }).flat();
}

export async function thinksOverTraces() {
  const STEPS = 500;
  const think = (count, isFirst) => async () => {
    const input = userMessage('go');
    input.intermediateTrace.records = traceOf(count);
    globalThis.gc?.();
    const marks = [];
    const start = cpuMicroseconds();
    await steppingChain(
      STEPS,
      ({ messages }) => messages.length && marks.push(cpuMicroseconds()),
    ).run(input);
    return isFirst
      ? (marks[0] - start) / 1000
      : median(marks.slice(1).map((mark, n) => mark - marks[n]));
  };
  const rows = [];
  for (const count of [1000, 10_000, 100_000]) {
    rows.push([count, ...(await inTurns([think(count, true), think(count, false)]))].map(figure));
  }
  return markdownTable(['Records in the trace', 'First think, ms', 'A later step, µs'], rows);
}

export async function growth() {
  const points = { type: 'array', uniqueItems: true, items: jsonSchema().properties.near };
  const call = (count, lon) => {
    const list = Array.from({ length: count }, (_, lat) => ({ lat, lon }));
    return timedCall({ type: 'object', properties: { list: points } }, JSON.stringify({ list }));
  };
  const register = (count) => () =>
    timePerRun(() =>
      new ToolRegistry()
        .register(toolNames(count).map((name) => toolOf(jsonSchema(), name)))
        .getSchemas(),
    );
  const inputs = {
    'Objects in a `uniqueItems` argument': (count) => call(count, 1),
    'The same, each needing a mend': (count) => call(count, '1'),
    'Tools registered and listed': register,
  };
  const rows = [];
  for (const [name, work] of Object.entries(inputs)) {
    const times = await inTurns([100, 1000, 10_000].map(work));
    rows.push([name, ...times.map((time) => figure(time / 1000))]);
  }
  return markdownTable(['ms for', '100', '1,000', '10,000'], rows);
}

/** A planner that hands `count` tasks, one to a reply, to a chain that makes one call for each. */
function delegatingChain(count, workers = 1) {
  const work = (thinks) => async () =>
    ++thinks % 2 ? { toolCalls: [{ name: 'find', arguments: VALID }] } : { text: 'found' };
  const plan = async () =>
    count-- > 0 ? { toolCalls: [{ name: 'worker', arguments: { task: 'go' } }] } : { text: 'done' };
  const llmOn = (generate) => new ChatLLM({ model: { generate } });
  const tools = new ToolRegistry().register(toolOf(jsonSchema()));
  const team = Array.from(
    { length: workers },
    () => new Chain({ name: 'worker', llm: llmOn(work(0)), tools }),
  );
  const chains = workers === 1 ? team : [new ParallelChains({ name: 'worker', chains: team })];
  return new DCChains({ name: 'planner', llm: llmOn(plan), chains, maxThinkTimes: Infinity });
}

export async function runGrowth() {
  const succeeds = async (chain) => assert.equal((await chain.run('go')).output, 'done');
  const offering = (count) => {
    const tools = new ToolRegistry().register(
      toolNames(count).map((name) => toolOf(jsonSchema(), name)),
    );
    const llm = new ChatLLM({ model: { generate: async () => ({ text: 'done' }) } });
    return new Chain({ name: 'bench', llm, tools });
  };
  const chains = {
    'Tools, registered and offered': offering,
    Steps: (count) => steppingChain(count, ({ messages }) => messages.length),
    Delegations: delegatingChain,
    'Delegations to two chains in parallel': (count) => delegatingChain(count, 2),
  };
  const rows = [];
  for (const [name, chainOf] of Object.entries(chains)) {
    const timed = (count) => () => timePerRun(() => succeeds(chainOf(count)));
    const [few, many] = await inTurns([300, 3000].map(timed));
    rows.push([name, figure(few / 1000), figure(many / 1000), (many / few).toFixed(1)]);
  }
  return markdownTable(['ms for one run with', '300', '3,000', 'Ratio'], rows);
}
