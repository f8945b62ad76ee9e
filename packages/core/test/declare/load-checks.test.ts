import { Type } from '@sinclair/typebox';
import * as sdk from 'toolwright';
import { definitionError, object, tool } from '../support';

const { loadTool, MergeContext, PromptPosition, Timeout, Tool, ToolRegistry } = sdk;
const params = Type.Object({ city: Type.String() });
const asTool = (options = {}) => Tool({ description: 'Forecasts.', ...options });
const position = () => PromptPosition('system_msg_prompt', null);

function weather(members, decorators, contextIndexes = []) {
  class Weather {}
  Object.assign(Weather.prototype, members);
  for (const index of contextIndexes) MergeContext()(Weather.prototype, 'run', index);
  for (const decorate of decorators) decorate(Weather);
  return Weather;
}

const [run0, run1, run2, run3] = [() => 0, (_a) => 1, (_a, _b) => 2, (_a, _b, _c) => 3];
const formatToPrompt = () => 'text';
const reserved = Type.Object({ toolcall_reason: Type.String() });
const [withParams, guard] = [asTool({ params }), Timeout(5)];

const COMBINATIONS = [
  ['prompt_without_position', /needs a place.*Add @PromptPosition/, { run: run0, formatToPrompt }],
  [
    'position_without_prompt',
    /needs text.*Add formatToPrompt/,
    { run: run0 },
    [asTool(), position()],
  ],
  ['missing_tool', /has none.*Add @Tool/, { run: run0, formatToPrompt }, [position(), guard]],
  ['missing_run', /needs a run method.*Add run/, {}],
  ['context_conflict', /two parameters.*Keep one/, { run: run3 }, [withParams, guard], [1, 2]],
  ['context_conflict', /place of the arguments.*Move/, { run: run2 }, [withParams, guard], [0]],
  [
    'context_conflict',
    /nothing fills parameter 2.*@MergeContext/,
    { run: run2 },
    [withParams, guard],
  ],
  ['context_conflict', /nothing fills one.*Remove/, { run: run3 }, [withParams, MergeContext()]],
  ['context_conflict', /nothing fills one.*Remove/, { run: run3 }, [withParams, guard], [2]],
  ['reserved_param', /reserved.*Rename/, { run: run1 }, [asTool({ params: reserved }), guard]],
  ['invalid_name', /not a valid tool name.*Rename/, { run: run0, toolName: 'the weather' }],
  [
    'invalid_schema',
    /#\/type must be.*Correct/,
    { run: run1 },
    [asTool({ params: { type: 'dict' } }), guard],
  ],
  [
    'invalid_schema',
    /no field "town".*city/,
    { run: run1 },
    [asTool({ params, bind: ['town'] }), guard],
  ],
].map(([code, message, members, decorators = [asTool(), guard], indexes]) => {
  return { code, message, members, decorators, indexes };
});

describe.each(['top down', 'bottom up'])('with decorators applied %s', (order) => {
  const ordered = (decorators) => (order === 'top down' ? decorators : decorators.toReversed());

  it.each(COMBINATIONS)('refuses $code: $message', ({ code, message, ...parts }) => {
    const Weather = weather(parts.members, ordered(parts.decorators), parts.indexes);
    for (const load of [
      () => new ToolRegistry().register(Weather),
      () => loadTool(new Weather()),
    ]) {
      const error = definitionError(load);
      expect(error.code).toBe(code);
      expect(error.message).toMatch(/^Weather/);
      expect(error.message).toMatch(message);
    }
  });

  it('loads a sound combination', () => {
    const decorators = ordered([withParams, position(), MergeContext(), guard]);
    expect(loadTool(weather({ run: run2, formatToPrompt }, decorators)).name).toBe('weather');
  });

  it.each([
    ['empty_position', /both.*null.*Name a position/, PromptPosition(null, null)],
    [
      'invalid_position',
      /user's intent.*Use one of/,
      PromptPosition('reformat_input_prompt', null),
    ],
    ['invalid_position', /history/, PromptPosition('conversation_msgs', null)],
    ['invalid_position', /history/, PromptPosition('intermediate_msgs', null)],
    ['invalid_position', /user's intent/, PromptPosition(null, 'reformat_input_prompt')],
    ['invalid_position', /user's intent/, PromptPosition(null, 'purpose_prompt')],
    ['invalid_position', /user's intent/, PromptPosition(null, 'prefix_prompt')],
    ['invalid_position', /history/, PromptPosition(null, 'original_desk_screenshot_prompt')],
    ['invalid_position', /chat has no such position/, PromptPosition('system_prompt', null)],
    ['invalid_position', /both positions are required/, PromptPosition('system_msg_prompt')],
    ['invalid_name', /"1st"/, asTool({ name: '1st' })],
    ['invalid_name', /128/, asTool({ name: 'a'.repeat(129) })],
    ['invalid_option', /"parameters" is not an option/, asTool({ parameters: params })],
    ['invalid_option', /tags.*list of strings/, asTool({ tags: 'one' })],
    ['invalid_option', /not an interceptor/, sdk.Intercept({})],
    ['invalid_option', /true or false/, sdk.ThinkAugment('yes')],
  ])('throws %s as the class is defined: %s', (code, message, decorator) => {
    const error = definitionError(() => weather({ run: run0 }, ordered([decorator, guard])));
    expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
    expect(error.message).toMatch(/^Weather/);
  });
});

it('names both owners of a name, and adds nothing', () => {
  class Orders {
    @asTool() find() {}
  }
  class Refunds {
    @asTool() issue() {}
    @asTool() find() {}
  }
  const neural = new sdk.Neural();
  const registry = new ToolRegistry({ neural }).register(Orders);
  const error = definitionError(() => registry.register([tool('other', run0), Refunds]));
  expect(error.code).toBe('duplicate_name');
  expect(error.message).toMatch(/Orders\.find and Refunds\.find.*namespace/);
  expect(registry.list().map(({ name }) => name)).toEqual(['find']);
  expect(() => neural.callSync('issue')).toThrow(/no tool named/);
});

it.each([
  ['prompt_without_position', { formatToPrompt }],
  ['position_without_prompt', { promptPosition: ['system_msg_prompt', null] }],
  ['empty_position', { promptPosition: [null, null], formatToPrompt }],
  ['invalid_position', { promptPosition: { chat: 'conversation_msgs', desk: null } }],
  ['missing_run', { run: undefined }],
  ['context_conflict', { params, run: run2 }],
  ['reserved_param', { params: { allOf: [object({ toolcall_reason: {} })] } }],
  ['invalid_name', { name: undefined }],
  ['invalid_schema', { params: { city: Type.String() } }],
  ['invalid_option', { description: undefined }],
])('defineTool is held to %s too', (code, options) => {
  expect(definitionError(() => loadTool(tool('weather', run0, options))).code).toBe(code);
});

it.each([undefined, null, 'search', () => {}, {}, Promise.resolve([])])(
  '%p is no tool',
  (source) => {
    expect(definitionError(() => new ToolRegistry().register(source)).code).toBe('missing_tool');
  },
);

it("reports a missing @Tool rather than the constructor's error", () => {
  class Plain {
    constructor(service) {
      service.connect();
    }
  }
  expect(definitionError(() => loadTool(Plain)).code).toBe('missing_tool');
});

it('refuses a guard on a method that is no tool, as it would protect nothing', () => {
  class Bank {
    @asTool() balance() {}
    @sdk.RequireApproval() transfer() {}
  }
  expect(definitionError(() => loadTool(Bank)).message).toMatch(/^Bank\.transfer/);
});

it('refuses @Tool on a field or a static method', () => {
  class Odd {
    static find() {}
  }
  expect(definitionError(() => asTool()(Odd.prototype, 'field')).message).toMatch(/Odd\.field/);
  expect(definitionError(() => asTool()(Odd, 'find', {})).message).toMatch(/Odd\.find/);
});

it('refuses a second tool in the place of the options of register', () => {
  const Weather = weather({ run: run0 }, [asTool()]);
  for (const second of [Weather, new Weather(), tool('b', run0)]) {
    expect(() => new ToolRegistry().register(tool('a', run0), second)).toThrow(/one array/);
  }
});
