import {
  createIntermediate,
  loadTool,
  PromptPosition,
  TemplatePrompt,
  Tool,
  ToolRegistry,
} from 'toolwright';
import { createPromptContext } from 'toolwright/testing';
import { recordingLogger, throwing, tool } from '../support';

const writer = (name, formatToPrompt, promptPosition = ['system_msg_prompt', 'system_prompt']) =>
  tool(name, () => {}, { formatToPrompt, promptPosition });
const render = (...tools) => new ToolRegistry().register(tools).renderPrompts('chat');

it("puts text at each family's position, and does not ask a silent tool", () => {
  const format = jest.fn(() => 'Use {braces}.');
  const [loaded, ctx] = [
    loadTool(writer('a', format, [null, 'instruction_prompt'])),
    createPromptContext(),
  ];
  expect(loaded.renderPrompt('chat', ctx)).toBeNull();
  expect(format).not.toHaveBeenCalled();
  const { position, prompt } = loaded.renderPrompt('desk', ctx);
  expect([position, prompt.render(ctx)]).toEqual(['instruction_prompt', 'Use {braces}.']);
});

it('joins the text of one position in order of registration', () => {
  const other = writer('c', () => 'C', ['after_input_msg_prompt', null]);
  expect(
    render(
      writer('a', () => 'A'),
      other,
      writer('b', () => ({ render: () => 'B' })),
    ),
  ).toEqual({
    system_msg_prompt: 'A\n\nB',
    after_input_msg_prompt: 'C',
  });
});

it('passes a Prompt through, images included', () => {
  const image = { type: 'image', mediaType: 'image/png', data: 'AA==' };
  const prompt = { render: () => [image] };
  const source = writer('b', () => prompt);
  expect(loadTool(source).renderPrompt('chat', createPromptContext()).prompt).toBe(prompt);
  expect(
    render(
      writer('a', () => 'A'),
      source,
    ).system_msg_prompt,
  ).toEqual([{ type: 'text', text: 'A' }, image]);
});

it.each(['', null, undefined, { render: () => '' }])('adds nothing for %p', (value) => {
  expect(render(writer('a', () => value))).toEqual({});
});

it('logs a throw, and the other tools go on', () => {
  const [logger, fail] = [recordingLogger(), throwing(new Error('no'))];
  const tools = [writer('a', fail), writer('b', () => ({ render: fail })), writer('c', () => 'C')];
  expect(new ToolRegistry({ logger }).register(tools).renderPrompts('desk')).toEqual({
    system_prompt: 'C',
  });
  expect(logger.errors.map(([message]) => message)).toEqual([
    expect.stringContaining('of a'),
    expect.stringContaining('of b'),
  ]);
});

it.each([
  () => 0,
  () => false,
  () => ['a'],
  () => ({}),
  async () => 'a',
  () => Promise.reject(new Error('no')),
  () => ({ render: async () => 'a' }),
])('refuses %s', (format) => {
  expect(() => render(writer('a', format))).toThrow(
    expect.objectContaining({ name: 'ProtocolError', protocol: 'tool_format_to_prompt' }),
  );
});

it("asks a class of several tools once per request, with that run's state", () => {
  const contexts = [];
  @PromptPosition('system_msg_prompt', null)
  class Cart {
    label = 'Cart';
    @Tool({ description: '' }) add() {}
    @Tool({ description: '' }) remove() {}
    formatToPrompt(ctx) {
      contexts.push(ctx);
      return `${this.label}: ${ctx.additionalInfo.get('items')}`;
    }
  }
  const registry = new ToolRegistry().register(Cart);
  const intermediate = createIntermediate({ input: 'hi' });
  intermediate.additionalInfo.set('items', 2);
  const prompts = () =>
    registry.renderPrompts('chat', { intermediate, deps: 'user', locale: 'nb' });
  expect(prompts()).toEqual({ system_msg_prompt: 'Cart: 2' });
  expect(contexts).toMatchObject([
    {
      currentInput: { content: 'hi' },
      conversation: [],
      intermediateMsgs: [],
      tools: [{ name: 'add' }, { name: 'remove' }],
      deps: 'user',
      locale: 'nb',
    },
  ]);
  registry.disable('add');
  expect(prompts()).toEqual({ system_msg_prompt: 'Cart: 2' });
  registry.disable('remove');
  expect(prompts()).toEqual({});
});

it('refuses a family that does not exist', () => {
  const source = writer('a', () => 'A');
  expect(() => new ToolRegistry().register(source).renderPrompts('Chat')).toThrow(
    /"chat" or "desk"/,
  );
  expect(() => loadTool(source).renderPrompt('Chat', createPromptContext())).toThrow(
    /"chat" or "desk"/,
  );
});

describe('TemplatePrompt', () => {
  const templates = { default: 'Hello', zh: '你好', 'zh-TW': '您好' };

  it.each([
    ['zh-TW', '您好'],
    ['zh_tw', '您好'],
    ['zh-Hans-CN', '你好'],
    ['fr', 'Hello'],
    [undefined, 'Hello'],
  ])('picks for the locale %s', (locale, text) => {
    expect(new TemplatePrompt({ templates }).render(createPromptContext({ locale }))).toBe(text);
    expect(new TemplatePrompt({ templates, locale }).render(createPromptContext())).toBe(text);
  });

  it('fills placeholders once, and leaves other braces alone', () => {
    const prompt = new TemplatePrompt({
      templates: { default: '{a} {b} {missing} {constructor} {"json":1}' },
      values: ({ deps }) => ({ a: '{b} $&', b: deps }),
    });
    expect(prompt.render(createPromptContext({ deps: 0 }))).toBe(
      '{b} $& 0 {missing} {constructor} {"json":1}',
    );
  });

  it('needs a default', () => {
    expect(() => new TemplatePrompt({ templates: { en: 'Hi' } })).toThrow(/templates.default/);
  });
});
