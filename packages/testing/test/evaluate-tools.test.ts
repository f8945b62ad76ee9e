import { Allow, defineTool, ToolRegistry } from 'toolwright';
import { ChatLLM, DeskLLM, fallbackModel, type Model, type ModelReply } from 'toolwright/agent';
import { EvaluationError, evaluateTools, scriptedModel, type ToolCase } from 'toolwright/testing';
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

  describe('when a case gets no reply', () => {
    const busy = new Error('429 Slow down.');
    const hellos = (length: number) =>
      Array.from({ length }, (_, at) => ({ input: `Hi ${at}`, expect: null }));
    const evaluate = (model, cases, more?) =>
      evaluateTools({ llm: new ChatLLM({ model }), tools, cases, ...more });
    const rejection = (work): Promise<EvaluationError> => work.catch((error) => error);
    const verdicts = ({ evaluation }: EvaluationError) =>
      evaluation.results.map(({ verdict }) => verdict);

    it.each([1, 3])('asks the rest, %i at once, and rejects with all', async (concurrency) => {
      const paid = { text: 'Hello.', usage: { inputTokens: 7 } };
      const cases = [...hellos(2), { input: 'Find 1.', expect: find }, ...hellos(1)];
      const model = scriptedModel([paid, busy, busy, paid]);
      const error = await rejection(evaluate(model, cases, { concurrency }));

      expect(error).toBeInstanceOf(EvaluationError);
      expect(error.message).toMatch(/2 of 4 cases.*cases\[1\]: 429 Slow down\.\n.*2 were right/);
      expect(error.cause).toBe(busy);
      expect(verdicts(error)).toEqual(['right', 'unanswered', 'unanswered', 'right']);
      expect(error.evaluation).toMatchObject({
        accuracy: 0.5,
        confusions: [],
        usage: { inputTokens: 14 },
      });
      expect(error.evaluation.results[2]?.error).toBe(busy);
    });

    it('takes those results as the cases of another run', async () => {
      const { evaluation } = await rejection(evaluate(scriptedModel([busy]), hellos(1)));
      expect((await evaluate(scriptedModel(['Hello.']), evaluation.results)).results).toEqual([
        { input: 'Hi 0', expect: null, verdict: 'right', calls: [], text: 'Hello.' },
      ]);
    });

    it('stops asking after five errors in a row', async () => {
      const model = scriptedModel([...Array(4).fill(busy), 'Hello.', ...Array(9).fill(busy)]);
      const error = await rejection(evaluate(model, hellos(14)));
      expect(model.requests).toHaveLength(10);
      expect(error.message).toMatch(/13 of 14 cases, 4 of which it did not ask/);
    });

    it('keeps what it has when it is aborted', async () => {
      const controller = new AbortController();
      const model = scriptedModel(['Hello.', () => (controller.abort(busy), 'Late.'), 'Never.']);
      const error = await rejection(evaluate(model, hellos(3), { signal: controller.signal }));
      expect(error.cause).toBe(busy);
      expect(verdicts(error)).toEqual(['right', 'unanswered', 'unanswered']);
      expect(model.requests).toHaveLength(2);
    });
  });

  it('counts the tokens of failed attempts, as a chain does', async () => {
    const busy: Model = {
      generate({ onFailedUsage }) {
        onFailedUsage?.({ inputTokens: 100 });
        return Promise.reject(new Error('Busy.'));
      },
    };
    const spare = scriptedModel([{ text: 'Hi.', usage: { inputTokens: 7 } }, new Error('Down.')]);
    const evaluating = evaluateTools({
      llm: new ChatLLM({ model: fallbackModel([busy, spare]) }),
      tools: new ToolRegistry({ logger: { ...console, warn: jest.fn() } }).register(tool('find')),
      cases: [
        { input: 'Hi', expect: null },
        { input: 'Hi', expect: null },
      ],
    });
    await expect(evaluating).rejects.toMatchObject({ evaluation: { usage: { inputTokens: 207 } } });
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
    await expect(evaluate([{ input: 'Hi', expect: { ...find, args: {} } }])).rejects.toThrow(
      'cases[0].expect has no option "args"',
    );
    await expect(evaluate([{ input: 'Hi', expect: find }], closed)).rejects.toThrow('not offered');
  });
});
