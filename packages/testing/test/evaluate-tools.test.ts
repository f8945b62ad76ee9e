import { Allow, defineTool, ToolRegistry } from 'toolwright';
import { ChatLLM, DeskLLM, type ModelReply } from 'toolwright/agent';
import { evaluateTools, scriptedModel, type ToolCase } from 'toolwright/testing';
import { z } from 'zod';

const run = jest.fn();
const params = z.object({ id: z.number(), note: z.string().optional() });
const tool = (name: string) => defineTool({ name, description: `Does ${name}.`, params, run });
const tools = new ToolRegistry().register(tool('find')).register(tool('refund'));
const call = (name: string, args: unknown = { id: 1 }) => ({ name, arguments: args });
const calls = (...toolCalls: ReturnType<typeof call>[]): ModelReply => ({ toolCalls });
const find = { name: 'find', arguments: { id: 1 } };

describe('evaluateTools', () => {
  it('judges each case by one reply, and runs no tool', async () => {
    const table: [ToolCase['expect'], ModelReply, string][] = [
      [find, calls(call('find', '{"id":"1","note":"x","toolcall_reason":"Asked.",}')), 'right'],
      [null, { text: 'Hello.', usage: { inputTokens: 7 } }, 'right'],
      [find, calls(call('find', { id: 2 })), 'wrong_arguments'],
      [{ name: 'find' }, calls(call('find', {})), 'invalid_arguments'],
      [null, calls(call('find')), 'unwanted_call'],
      [find, calls(call('refund')), 'wrong_tool'],
      [find, calls(call('find'), call('refund')), 'wrong_tool'],
      [find, {}, 'no_call'],
      [null, { text: 'Let me', finish: 'length' }, 'cut_off'],
      [null, { finish: 'refused' }, 'refused'],
    ];
    const model = scriptedModel(table.map(([, reply]) => reply));
    const llm = new ChatLLM({ model, prompts: { system_msg_prompt: 'Be brief.' } });
    const audit = jest.fn();
    tools.events.on('audit', audit);
    const cases = table.map(([expect]) => ({ input: 'Hi', expect }));
    const report = await evaluateTools({ llm, tools, cases });

    expect(report.results.map(({ verdict }) => verdict)).toEqual(table.map((row) => row[2]));
    expect(report).toMatchObject({ accuracy: 0.2, usage: { inputTokens: 7 } });
    expect(report.results[0]?.calls).toEqual([call('find', { id: 1, note: 'x' })]);
    expect(report.confusions).toEqual([
      { expected: 'find', got: 'refund', count: 2 },
      { expected: null, got: 'find', count: 1 },
      { expected: 'find', got: null, count: 1 },
    ]);
    expect(model.requests[9]?.messages.map(({ content }) => content)).toEqual(['Be brief.', 'Hi']);
    expect(run).not.toHaveBeenCalled();
    expect(audit).not.toHaveBeenCalled();
  });

  it('reads the calls that a desk model writes as text', async () => {
    const model = scriptedModel(['<desk:call name="find">{"id":1}</desk:call>']);
    const cases = [{ input: 'Find 1.', expect: find }];
    expect((await evaluateTools({ llm: new DeskLLM({ model }), tools, cases })).accuracy).toBe(1);
  });

  it('rejects when the model fails, and asks no further', async () => {
    const model = scriptedModel([new Error('No key.'), 'a', 'b', 'c', 'd', 'e']);
    const cases = Array.from({ length: 6 }, () => ({ input: 'Hi', expect: null }));
    await expect(evaluateTools({ llm: new ChatLLM({ model }), tools, cases })).rejects.toThrow(
      'no reply for cases[0]: No key.',
    );
    expect(model.requests).toHaveLength(1);
  });

  it('warns of an expected argument that the tool does not declare', async () => {
    const warn = jest.fn();
    await evaluateTools({
      llm: new ChatLLM({ model: scriptedModel(['a', 'b']) }),
      tools: new ToolRegistry({ logger: { ...console, warn } }).register(tool('find')),
      cases: [
        { input: 'Hi', expect: find },
        { input: 'Hi', expect: { name: 'find', arguments: { id: 1, notes: 'x' } } },
      ],
    });
    expect(warn.mock.calls).toEqual([
      ['evaluateTools: cases[1] expects arguments that find does not declare: notes.'],
    ]);
  });

  it('refuses cases that could never be right, before asking', async () => {
    const llm = new ChatLLM({ model: scriptedModel([]) });
    const closed = new ToolRegistry({ interceptors: [Allow(() => false)] }).register(tool('find'));
    const evaluate = (cases: unknown[], view = tools) =>
      evaluateTools({ llm, tools: view, cases: cases as ToolCase[] });
    await expect(evaluate([])).rejects.toThrow('one or more cases');
    await expect(evaluate([{ input: 'Hi' }])).rejects.toThrow('cases[0] needs expect');
    await expect(evaluate([{ input: 'Hi', expect: { name: 'fnd' } }])).rejects.toThrow('"fnd"');
    await expect(evaluate([{ input: 'Hi', expect: find }], closed)).rejects.toThrow('not offered');
  });
});
