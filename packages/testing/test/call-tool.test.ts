import { Type } from '@sinclair/typebox';
import {
  createIntermediate,
  defineTool,
  MergeContext,
  Neural,
  RequireApproval,
  Tool,
  ToolRegistry,
} from 'toolwright';
import { callTool, createPromptContext, createToolContext } from 'toolwright/testing';

class Greetings {
  @Tool({ description: 'Greets.', params: Type.Object({ name: Type.String() }) })
  greet({ name }, @MergeContext() ctx) {
    return `${ctx.deps} ${name}, ${ctx.currentToolCallId}`;
  }

  @Tool({ description: 'Shouts.' })
  @RequireApproval()
  shout() {
    return 'HEY';
  }
}

describe('callTool', () => {
  it('takes a value or text, and a context', async () => {
    const ctx = { name: 'greet', deps: 'Hi', currentToolCallId: 'c1' };
    expect(await callTool(Greetings, { name: 'Ada' }, ctx)).toSucceedWith('Hi Ada, c1');
    expect(await callTool(new Greetings(), '{"name":"Ada"}', ctx)).toSucceedWith('Hi Ada, c1');
  });

  it('validates and guards, and gives a failure as a result', async () => {
    expect(await callTool(Greetings, {}, { name: 'greet' })).toRejectArgument('name');
    expect(await callTool(Greetings, {}, { name: 'shout' })).toFailWith('approval_required');
    expect(await callTool(Greetings, {}, { name: 'shout', approved: true })).toSucceed();
  });

  it('rejects for a mistake in the test or the declaration', async () => {
    await expect(callTool(Greetings)).rejects.toThrow(/greet, shout/);
    await expect(callTool(class Plain {})).rejects.toMatchObject({ code: 'missing_tool' });
  });

  it("keeps the guards of a tool's registry", async () => {
    const registry = new ToolRegistry({ interceptors: [RequireApproval()] }).register(Greetings);
    expect(await callTool(registry.get('greet'), { name: 'Ada' })).toFailWith('approval_required');
  });

  it('takes a built context, with a neural of stand-ins', async () => {
    const aware = (name, run) => defineTool({ name, description: '', mergeContext: true, run });
    const { neural } = new ToolRegistry({ neural: new Neural() }).register(
      aware('whoami', (ctx) => ctx.deps),
    );
    const relay = aware('relay', (ctx) => ctx.neural.call('whoami'));
    expect(await callTool(relay, {}, createToolContext({ neural, deps: 'user' }))).toSucceedWith(
      'user',
    );
  });
});

it('createToolContext holds what is given, and always a signal', () => {
  const intermediate = createIntermediate({ input: 'hi' });
  expect(createToolContext({ intermediate, reason: 'why' })).toMatchObject({
    intermediate,
    reason: 'why',
  });
  expect(createToolContext()).toMatchObject({
    intermediate: undefined,
    neural: undefined,
    deps: undefined,
  });
  expect(createToolContext().signal.aborted).toBe(false);
});

it('createPromptContext is empty by default, and takes plain values', () => {
  expect(createPromptContext()).toMatchObject({
    conversation: [],
    intermediateMsgs: [],
    tools: [],
    additionalInfo: new Map(),
  });
  for (const additionalInfo of [{ hits: 2 }, new Map([['hits', 2]])]) {
    const ctx = createPromptContext({ currentInput: 'hi', additionalInfo });
    expect(ctx.currentInput).toMatchObject({ role: 'user', content: 'hi' });
    expect(ctx.additionalInfo.get('hits')).toBe(2);
  }
});
