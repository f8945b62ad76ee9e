import { concat, Observable, of, throwError } from 'rxjs';
import { PromptPosition, Tool, ToolRegistry } from 'toolwright';
import { callOnce, collect, definitionError, recordingLogger, settled, tool } from '../support';

it('runs a spy that was set after register, for the tool, its prompt and its output', async () => {
  @PromptPosition('system_msg_prompt', null)
  class Mail {
    @Tool({ description: 'Sends.' }) send() {
      return 'sent';
    }
    formatToPrompt() {
      return 'real';
    }
    formatOutput(value) {
      return value;
    }
  }
  const mail = new Mail();
  const registry = new ToolRegistry().register(mail);
  jest.spyOn(mail, 'send').mockReturnValue('faked');
  jest.spyOn(Mail.prototype, 'formatToPrompt').mockReturnValue('spied');
  jest.spyOn(mail, 'formatOutput').mockImplementation((value) => `[${value}]`);
  expect((await registry.call({ name: 'send' })).resultForLlm).toBe('[faked]');
  expect(registry.renderPrompts('chat')).toEqual({ system_msg_prompt: 'spied' });
});

function warningsOf(source, options = {}) {
  const logger = recordingLogger();
  new ToolRegistry({ logger, ...options }).register(source);
  return logger.warnings;
}

function classNamed(value, options = {}) {
  @Tool({ description: 'Works.', ...options })
  class Work {
    run() {}
  }
  return Object.defineProperty(Work, 'name', { value });
}

it.each(['ds', 'xQ2', '_SearchDocs', 'class_1'])('warns of the class name %s', (name) => {
  expect(warningsOf(classNamed(name))).toEqual([expect.stringContaining('@Tool({ name:')]);
  expect(warningsOf(classNamed(name, { name: 'search' }))).toEqual([]);
});

it.each(['A', 'Add', 'SearchDocs'])('takes the class name %s without a word', (name) => {
  expect(warningsOf(classNamed(name))).toEqual([]);
});

it.each(['', '$t'])('names the fix for the class name "%s", which no tool can have', (name) => {
  expect(definitionError(() => warningsOf(classNamed(name))).message).toMatch(/minified.*name:/);
});

it('warns of a constructor that needs arguments, unless something gives them', () => {
  @Tool({ description: 'Finds.' })
  class Find {
    constructor(readonly db) {}
    run() {}
  }
  class Inheriting extends Find {}
  class Supplying extends Find {
    constructor() {
      super('db');
    }
  }
  expect(warningsOf(Find)).toEqual([expect.stringMatching(/Find takes arguments.*resolve/)]);
  expect(warningsOf(Inheriting)).toHaveLength(1);
  expect(warningsOf(Supplying)).toEqual([]);
  expect(warningsOf(new Find('db'))).toEqual([]);
  expect(warningsOf(Find, { resolve: () => new Find('db') })).toEqual([]);
});

describe('an Observable', () => {
  const streamOf = (source) =>
    new ToolRegistry().register(tool('watch', async () => source)).stream({ name: 'watch' });

  it('gives its values, as a generator does', async () => {
    expect(await callOnce(tool('watch', () => of(1, 2, 3)))).toSucceedWith(3);
    const results = await collect(
      streamOf(
        concat(
          of('a', 'b'),
          throwError(() => Error('lost')),
        ),
      ),
    );
    expect(results.map(({ resultForLlm }) => resultForLlm)).toEqual(['a', 'b', 'Error: lost']);
  });

  it('is unsubscribed from when the reader leaves', async () => {
    const stop = jest.fn();
    const stream = streamOf(new Observable((observer) => (observer.next(1), stop)));
    expect((await stream.next()).value.origin).toBe(1);
    await stream.return();
    await settled();
    expect(stop).toHaveBeenCalledTimes(1);
  });

  it('is not mistaken for data that has a subscribe field', async () => {
    expect(await callOnce(tool('plan', () => ({ subscribe: true })))).toSucceedWith({
      subscribe: true,
    });
  });
});
