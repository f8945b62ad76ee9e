import { randomUUID } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { defineTool, ToolRegistry, userMessage } from 'toolwright';
import {
  Brain,
  Chain,
  ChatLLM,
  DCBrain,
  DeskLLM,
  type Model,
  ParallelChains,
} from 'toolwright/agent';
import { recordedModel, scriptedModel } from 'toolwright/testing';

const folder = mkdtempSync(join(tmpdir(), 'recorded-'));
afterAll(() => rmSync(folder, { recursive: true }));
const newFile = () => join(folder, randomUUID(), 'recording.json');
const calls = (name: string, args: unknown) => ({
  toolCalls: [{ id: `call_${randomUUID()}`, name, arguments: args }],
});

function shop(
  model: Model,
  { name = 'find', description = 'Finds.', prompt = 'Be brief.\nBe kind.', result = 'kettle' } = {},
) {
  const tools = new ToolRegistry().register(defineTool({ name, description, run: () => result }));
  const llm = new ChatLLM({ model, prompts: { system_msg_prompt: prompt } });
  return new Chain({ name: 'shop', llm, tools });
}

async function recordShop(changes = {}, options = {}) {
  const file = newFile();
  const answer = {
    text: 'A\nkettle.',
    usage: { inputTokens: 5 },
    providerData: { key: 'sk-secret' },
    headers: { authorization: 'sk-secret' },
  };
  const model = Object.assign(scriptedModel([calls('find', '{}'), answer]), {
    apiKey: 'sk-secret',
    modelId: 'm',
    preferredLayout: 'append-only' as const,
  });
  await shop(recordedModel(file, { model, ...options }), changes).run('What is it?');
  return file;
}

describe('recordedModel', () => {
  it('replays a bounded conversation, however many messages other tests have made', async () => {
    const file = newFile();
    const read = defineTool({ name: 'read', description: 'Reads.', run: () => 'ab '.repeat(4000) });
    const talk = async (model: Model) => {
      const llm = new ChatLLM({ model, maxContextChars: 6000 });
      const tools = new ToolRegistry().register(read);
      const brain = new Brain({ chain: new Chain({ name: 'reader', llm, tools }) });
      await brain.run('One.', { conversationId: 'c' });
      return brain.run('Two.', { conversationId: 'c' });
    };
    await talk(recordedModel(file, { model: scriptedModel([calls('read', {}), 'a', 'b']) }));
    for (let count = 0; count < 10_000; count++) userMessage('');
    expect(await talk(recordedModel(file))).toMatchObject({ state: 'succeeded', output: 'b' });
  });

  it('replays without the model, and stores each thing once and no secret', async () => {
    const file = await recordShop();
    const unasked = scriptedModel([]);
    const model = recordedModel(pathToFileURL(file), { model: unasked });
    expect(model).toMatchObject({ modelId: 'm', preferredLayout: 'append-only' });
    expect(await shop(model).run('What is it?')).toMatchObject({
      output: 'A\nkettle.',
      usage: { inputTokens: 5 },
    });
    expect(unasked.requests).toEqual([]);
    expect((await shop(model).run('What is it?')).error.message).toContain('played to its end');

    const text = readFileSync(file, 'utf8');
    expect(JSON.parse(text).formatVersion).toBe(1);
    expect(text).not.toContain('sk-secret');
    expect(text.match(/"Be kind\."|"Finds\."/g)).toHaveLength(2);
  });

  it("writes format 1, a line for each line, and the same each time but for the model's ids", async () => {
    const text = readFileSync(await recordShop(), 'utf8');
    expect(readFileSync(await recordShop(), 'utf8').replace(/call_[\w-]+/, '')).toBe(
      text.replace(/call_[\w-]+/, ''),
    );
    expect(text).toMatch(/^ +"Be brief\.",\n +"Be kind\."$/m);
    expect(JSON.parse(text)).toEqual({
      formatVersion: 1,
      model: { modelId: 'm', preferredLayout: 'append-only' },
      exchanges: [
        {
          request: {
            tools: [{ name: 'find', description: 'Finds.', parameters: expect.any(Object) }],
            messages: [
              { role: 'system', text: ['Be brief.', 'Be kind.'] },
              { role: 'user', text: 'What is it?' },
            ],
          },
          reply: { toolCalls: [{ id: expect.any(String), name: 'find', arguments: '{}' }] },
        },
        {
          request: {
            tools: 'as before',
            messagesAsBefore: 2,
            messages: [
              { role: 'assistant', toolCalls: [{ id: '‹id1›', name: 'find', arguments: '{}' }] },
              { role: 'tool', answers: '‹id1›', text: 'kettle' },
            ],
          },
          reply: { text: ['A', 'kettle.'], usage: { inputTokens: 5 } },
        },
      ],
    });
  });

  it.each([
    [{ name: 'look_up' }, /only one side has:\n +recorded: "find"\n +now: +"look_up"/],
    [{ description: 'Seeks.' }, /tool find, at \/description:\n.*"Finds."\n.*"Seeks."/],
    [
      { prompt: 'Be brief.\nBe rude.' },
      /Message 1 \(system\), line 2:\n.*"Be kind."\n.*"Be rude."/,
    ],
    [{ result: 'toaster' }, /Request 2 .*\nMessage 4 \(tool\), line 1:\n.*"kettle"\n.*"toaster"/],
  ])('says what differs after %j', async (changes, message) => {
    const { error } = await shop(recordedModel(await recordShop()), changes).run('What is it?');
    expect(error.message).toMatch(message);
  });

  it('passes over times and what it is told to ignore, but no other number', async () => {
    const at = (ms: number, day: string, card = '4111111111111111') => {
      const date = new Date(ms);
      const times = [
        date.toISOString(),
        date,
        date.toUTCString(),
        date.toLocaleString('en-US'),
        ms,
      ];
      return { prompt: `${times.join(' | ')} on ${day}, ${card}` };
    };
    const ignore = [/\w+day/];
    const file = await recordShop(at(1.7e12, 'Monday'), { ignore });
    const run = (changes: object) =>
      shop(recordedModel(file, { ignore }), changes).run('What is it?');
    expect(readFileSync(file, 'utf8')).not.toContain('Monday');
    expect((await run(at(1.81234e12, 'Friday'))).error).toBeUndefined();
    expect((await run(at(1.7e12, 'Monday', '4222222222222222'))).state).toBe('failed');
  });

  it.each(['in-place', 'append-only', 'desk'] as const)(
    'replays several turns with traces, and gives replies the ids of this run: %s',
    async (layout) => {
      const converse = async (model: Model) => {
        const llm = layout === 'desk' ? new DeskLLM({ model }) : new ChatLLM({ model, layout });
        const id = randomUUID();
        const cancel = jest.fn((args: object) => args);
        const tools = new ToolRegistry().register([
          defineTool({
            name: 'order',
            description: 'Orders.',
            run: () => ({ id, at: new Date() }),
          }),
          defineTool({
            name: 'cancel',
            description: 'Cancels.',
            params: { type: 'object' },
            run: cancel,
          }),
        ]);
        const clerk = new Chain({ name: 'clerk', description: 'Orders things.', llm, tools });
        const brain = new DCBrain({ llm, tools, chains: [clerk] });
        const results = [];
        for (const input of ['Order.', 'Look back.', 'Cancel.'])
          results.push(await brain.run(input, { conversationId: 'c' }));
        expect(results.map(({ output, error }) => error?.message ?? output)).toEqual([
          'Ordered.',
          'Seen.',
          'Cancelled.',
        ]);
        expect(results[1].intermediateMsgs[1].content).toMatch(/^Expanded the work/);
        expect(cancel.mock.calls[0][0]).toEqual({ id });
      };
      const seen = (request, pattern: RegExp) =>
        pattern.exec(request.messages.map(({ content }) => content).join())[1];
      const model = scriptedModel([
        calls('clerk', { task: 'Order.' }),
        calls('order', {}),
        'Done.',
        'Ordered.',
        (request) =>
          calls(
            'expand_context',
            JSON.stringify({
              span_ids: [seen(request, /clerk \(span=(\w+)/)],
              message_id: seen(request, /message (msg_\w+)/),
            }),
          ),
        'Seen.',
        (request) => calls('cancel', { id: seen(request, /"id": ?"([\da-f-]{36})/) }),
        'Cancelled.',
      ]);
      const file = newFile();
      await converse(recordedModel(file, { model }));
      await converse(recordedModel(file));
    },
  );

  it('answers parallel chains in any order', async () => {
    const file = newFile();
    const run = async (model: Model, prompts: string[]) => {
      const chains = prompts.map(
        (name) =>
          new Chain({ name, llm: new ChatLLM({ model, prompts: { system_msg_prompt: name } }) }),
      );
      const { results } = await new ParallelChains({ name: 'both', chains }).run('Go.');
      return results.map(({ output }) => output);
    };
    await run(recordedModel(file, { model: scriptedModel(['A', 'B']) }), ['a', 'b']);
    expect(await run(recordedModel(file), ['b', 'a'])).toEqual(['B', 'A']);
  });

  it('tells images apart without storing them', async () => {
    const file = newFile();
    const run = (model: Model, data: string) =>
      shop(model).run(userMessage([{ type: 'image', mediaType: 'image/png', data }]));
    await run(recordedModel(file, { model: scriptedModel(['Cat.']) }), 'Y2F0');
    expect(readFileSync(file, 'utf8')).not.toContain('Y2F0');
    expect((await run(recordedModel(file), 'Y2F0')).output).toBe('Cat.');
    expect((await run(recordedModel(file), 'ZG9n')).error.message).toContain('/attached/0/sha256');
  });

  it('reads a file saved with a BOM and CRLF, and names what is wrong with others', async () => {
    const file = await recordShop();
    const text = readFileSync(file, 'utf8');
    writeFileSync(file, `\ufeff${text.replaceAll('\n', '\r\n')}`);
    expect((await shop(recordedModel(file)).run('What is it?')).output).toBe('A\nkettle.');

    for (const [content, message] of [
      [text.replace('"formatVersion": 1', '"formatVersion": 2'), 'formatVersion is 2'],
      [text.slice(0, 90), 'cannot be read as a recording'],
      [text.replace('"reply"', '"other"'), 'exchange 1 lacks'],
      [
        text.replace('"kettle."', '7'),
        /reply of exchange 2 is damaged\.\nRestore it, or delete it/,
      ],
    ]) {
      writeFileSync(file, content);
      expect(() => recordedModel(file, { model: scriptedModel([]) })).toThrow(message);
    }
    expect(() => recordedModel(newFile())).toThrow('There is no recording at');
  });

  it('says that a recording is incomplete, unless a retry got the reply', async () => {
    const [cut, retried] = [newFile(), newFile()];
    const script = () => [calls('find', {}), new Error('Bad key sk-secret.'), 'Kettle.'];
    await shop(recordedModel(cut, { model: scriptedModel(script()) })).run('Hi');
    expect(readFileSync(cut, 'utf8')).not.toContain('sk-secret');
    expect((await shop(recordedModel(cut)).run('Hi')).error.message).toMatch(
      /^Request 2 has no reply.*\nThe model failed while this was recorded\./,
    );

    const flaky = recordedModel(retried, { model: scriptedModel(script()) });
    const generate = (request) => flaky.generate(request).catch(() => flaky.generate(request));
    await shop({ generate }).run('Hi');
    expect(readFileSync(retried, 'utf8')).not.toContain('incomplete');
    expect((await shop(recordedModel(retried)).run('Hi')).output).toBe('Kettle.');
  });

  it('records no failure, and lets no two models write one file', async () => {
    const file = newFile();
    const [first, second] = [[new Error('Busy.'), 'One.'], ['Two.']].map((script) =>
      shop(recordedModel(file, { model: scriptedModel(script) })),
    );
    expect((await first.run('Hi')).error.message).toBe('Busy.');
    expect(() => recordedModel(file)).toThrow('There is no recording');
    await first.run('Hi');
    expect((await second.run('Hi')).error.message).toContain('its own file');
    expect((await shop(recordedModel(file)).run('Hi')).output).toBe('One.');
  });
});
