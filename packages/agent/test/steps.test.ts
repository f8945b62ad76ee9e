import { Allow, RequireApproval, ToolRegistry } from 'toolwright';
import { DCChains, DeskLLM, SeqChains } from 'toolwright/agent';
import { scriptedModel } from 'toolwright/testing';
import { allText, approving, calls, never, results, scripted, textOf, tool } from './helpers';

const namesIn = ({ tools }) => tools.map(({ name }) => name);
const using = (reply, inputTokens) => ({ ...reply, usage: { inputTokens, outputTokens: 1 } });

function shop() {
  const [look, sell] = [jest.fn(() => 'seen'), jest.fn(() => 'sold')];
  return { look, sell, tools: [tool('look', look, { tags: ['read'] }), tool('sell', sell)] };
}

describe('prepareStep', () => {
  it('forces a tool at step 1, and the run goes on to answer', async () => {
    const { look, sell, tools } = shop();
    const prepareStep = async ({ number }) =>
      number === 1 ? { toolChoice: { name: 'look' } } : undefined;
    const chain = scripted('c', [calls(['look'], ['sell']), 'ok'], { tools, prepareStep });
    expect((await chain.run('go')).output).toBe('ok');
    expect([look.mock.calls.length, sell.mock.calls.length]).toEqual([1, 0]);
    expect(chain.requests.map(({ toolChoice }) => toolChoice)).toEqual([
      { name: 'look' },
      undefined,
    ]);
  });

  it.each([
    [{ tools: 'read' }, ['look']],
    [{ tools: [] }, []],
    [{ toolChoice: 'none' }, ['look', 'sell', 'team']],
  ])('runs no tool or sub-chain that %j left out, and audits each', async (plan, offered) => {
    const { sell, tools: list } = shop();
    const [tools, audited] = [new ToolRegistry().register(list), []];
    tools.events.on('audit', ({ toolName, outcome }) => audited.push(`${toolName} ${outcome}`));
    const team = scripted('team', ['done']);
    const prepareStep = ({ number }) => (number === 1 ? plan : {});
    const replies = [calls(['sell'], ['team', { task: 'go' }]), calls(['sell']), 'ok'];
    const chain = scripted('c', replies, { tools, prepareStep, Kind: DCChains, chains: [team] });
    const result = await chain.run('go');
    expect(namesIn(chain.requests[0])).toEqual(offered);
    expect(results(result.intermediateMsgs)[0]).toMatch(
      /No tool named "sell" is offered in this step/,
    );
    expect([sell.mock.calls.length, team.requests.length]).toEqual([1, 0]);
    expect(audited).toEqual(['sell unknown_tool', 'team unknown_tool', 'sell ok']);
  });

  it('warns once of a word that picks no tool, but not of a hidden tool or a sub-chain', async () => {
    const logger = { warn: jest.fn() };
    const vault = tool('vault', () => 1, { interceptors: [Allow(() => false)] });
    const tools = new ToolRegistry({ logger }).register([vault, ...shop().tools]);
    tools.disable('sell');
    const prepareStep = () => ({ tools: ['lok', 'read', 'vault', 'sell', 'team'] });
    const options = { tools, prepareStep, Kind: DCChains, chains: [scripted('team', [])] };
    await scripted('c', [calls(['look']), 'ok'], options).run('go');
    expect(logger.warn.mock.calls).toEqual([[expect.stringContaining('of c gave "lok"')]]);
  });

  it('cannot offer a forbidden tool, and does not tell it from an absent one', async () => {
    const tools = [tool('vault', () => 1, { interceptors: [Allow(() => false)] }), ...shop().tools];
    const prepareStep = () => ({ tools: ['vault', 'look'] });
    const chain = scripted('c', [calls(['vault'], ['vaulx']), 'ok'], { tools, prepareStep });
    const [hidden, absent] = results((await chain.run('go')).intermediateMsgs);
    expect([namesIn(chain.requests[0]), hidden]).toEqual([
      ['look'],
      absent.replace('vaulx', 'vault'),
    ]);
  });

  it('gives steps that agree the same list, and leaves out the prompts of other tools', async () => {
    const prompt = {
      promptPosition: ['system_msg_prompt', null],
      formatToPrompt: () => 'Sell high.',
    };
    const tools = [tool('look', () => 1), tool('sell', () => 1, prompt)];
    const chain = scripted('c', [calls(['look']), 'ok'], {
      tools,
      prepareStep: () => ({ tools: 'look' }),
    });
    await chain.run('go');
    expect(chain.requests[1].tools).toBe(chain.requests[0].tools);
    expect(allText(chain.requests[0])).not.toContain('Sell high.');
  });

  it('offers a deferred tool that it names', async () => {
    const { sell, tools: list } = shop();
    const tools = new ToolRegistry().register(list, { deferred: true });
    const prepareStep = ({ number }) => (number === 1 ? { toolChoice: { name: 'sell' } } : {});
    await scripted('c', [calls(['sell']), 'ok'], { tools, prepareStep }).run('go');
    expect(sell).toHaveBeenCalledTimes(1);
  });

  it('keeps final_answer on offer, and reads "none" as a call of it', async () => {
    const [{ tools }, output] = [shop(), { type: 'object', properties: {} }];
    const prepareStep = () => ({ tools: [], toolChoice: 'none' });
    const chain = scripted('c', [calls(['final_answer'])], { tools, output, prepareStep });
    expect((await chain.run('go')).value).toEqual({});
    expect(chain.requests[0].toolChoice).toEqual({ name: 'final_answer' });
  });

  it('changes the model for one step, on a desk too', async () => {
    const model = scriptedModel(['<desk:call name="look">{}</desk:call>']);
    const prepareStep = ({ number }) =>
      number === 1 ? { model, toolChoice: { name: 'look' } } : {};
    const chain = scripted('c', ['ok'], { tools: shop().tools, prepareStep, LLM: DeskLLM });
    expect((await chain.run('go')).output).toBe('ok');
    expect(textOf(model.requests[0].messages[0])).toMatch(
      /Call look in this reply[^]*<desk:reply>\n$/,
    );
    expect(model.requests[0].toolChoice).toBeUndefined();
  });

  it.each([
    [{ activeTools: ['look'] }, /activeTools.*not \{ tools, toolChoice, model \}/],
    ['look', /"look", and not/],
    [{ toolChoice: 'any' }, /toolChoice "any"/],
    [{ toolChoice: { name: 'sell' }, tools: 'read' }, /the step offers look\./],
    [{ toolChoice: 'required', tools: [] }, /offers no tool/],
    [{ tools: { tags: 'read' } }, /tool filter/],
    [{ tools: null }, /gave the tools null/],
    [{ tools: false }, /gave the tools false/],
    [{ tools: [{ name: 'look' }] }, /gave the tools \[/],
    [{ tools: new Set(['look']) }, /tool filter.*got a Set/],
    [{ tools: Promise.resolve(['look']) }, /tool filter.*got a Promise/],
    [{ tools: new ToolRegistry().select('read') }, /tool filter.*got a ToolView/],
    [{ model: 'gpt' }, /no generate method/],
  ])('fails the run for %j, before the model is asked', async (plan, message) => {
    const chain = scripted('c', [], { tools: shop().tools, prepareStep: () => plan });
    expect((await chain.run('go')).error.message).toMatch(message);
    expect(chain.requests).toEqual([]);
  });

  it.each(['prepareStep', 'stopWhen'])('an abort ends a %s that hangs', async (hook) => {
    const controller = new AbortController();
    const options = { tools: shop().tools, [hook]: () => (controller.abort(), never()) };
    const result = await scripted('c', [calls(['look'])], options).run('go', {
      signal: controller.signal,
    });
    expect(result.state).toBe('aborted');
    expect(() => scripted('c', [], { [hook]: 3 })).toThrow(`c: ${hook} must be a function`);
  });
});

describe('stopWhen', () => {
  it('ends the run after a batch, even the last that maxThinkTimes allows', async () => {
    const stopWhen = async ({ lastResults }) => lastResults.some(({ origin }) => origin === 'sold');
    const replies = [calls(['look']), { ...calls(['sell']), text: 'Selling.' }];
    const chain = scripted('c', replies, { tools: shop().tools, stopWhen, maxThinkTimes: 2 });
    expect(await chain.run('go')).toMatchObject({
      state: 'succeeded',
      stoppedBy: 'stop_when',
      output: 'Selling.',
    });
  });

  it('lets a sequence go on with its own input', async () => {
    const first = scripted('a', [calls(['look'])], { tools: shop().tools, stopWhen: () => true });
    const second = scripted('b', ['ok']);
    const result = await new SeqChains({ name: 's', chains: [first, second] }).run('go');
    expect([result.output, result.stoppedBy]).toEqual(['ok', undefined]);
    expect(allText(second.requests[0])).toMatch(/^user: go\n[^]*seen/);
  });
});

it('both hooks see the whole run across a pause and a restart', async () => {
  const seen = [];
  const watch =
    (hook) =>
    ({ number, deps, usage, lastResults }) =>
      void seen.push([
        hook,
        number,
        deps,
        usage.inputTokens,
        lastResults.map((one) => one.resultForLlm),
      ]);
  const tools = [
    tool('look', () => 'seen'),
    tool('pay', () => 'paid', { interceptors: [RequireApproval()] }),
  ];
  const start = (replies) =>
    scripted('c', replies, { tools, prepareStep: watch('prepare'), stopWhen: watch('stop') });
  const paused = await start([using(calls(['look'], ['pay']), 10)]).run('go', { deps: 'a' });
  await start([using(calls(['look']), 5), 'ok']).resume(paused.checkpoint, {
    ...approving(paused),
    deps: 'b',
  });
  expect(seen).toEqual([
    ['prepare', 1, 'a', 0, []],
    ['stop', 1, 'b', 10, ['seen', 'paid']],
    ['prepare', 2, 'b', 10, ['seen', 'paid']],
    ['stop', 2, 'b', 15, ['seen']],
    ['prepare', 3, 'b', 15, ['seen']],
  ]);
});
