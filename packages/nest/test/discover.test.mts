import { jest } from '@jest/globals';
import { Inject, Injectable, Module, Scope } from '@nestjs/common';
import { REQUEST } from '@nestjs/core';
import { Intercept, Tool, ToolRegistry } from 'toolwright';
import { ToolwrightModule } from 'toolwright/nest';
import { params, start } from './support';

const { forRoot, forRootAsync, forFeature } = ToolwrightModule;

@Injectable()
class Counter {
  count = 0;

  @Tool({ description: 'Counts.' })
  next() {
    return ++this.count;
  }
}

@Injectable({ scope: Scope.REQUEST })
class Session {
  constructor(@Inject(REQUEST) public request) {}
}

@Injectable()
class Account {
  constructor(@Inject(Session) private session) {}

  @Tool({ description: 'Says who asks.' })
  whoami() {
    return this.session.request.user;
  }
}

const client = new Proxy({}, { get: (_, key) => (key === 'anything' ? 1 : undefined) });

// It exports nothing, and has an alias and values of every kind.
@Module({
  providers: [
    Counter,
    Session,
    Account,
    { provide: 'counter', useExisting: Counter },
    { provide: 'same', inject: [Counter], useFactory: (counter) => counter },
    ...[null, 'text', client, Object.create(null), Counter].map((useValue, n) => ({
      provide: `value${n}`,
      useValue,
    })),
  ],
})
class Existing {}

it.each([
  ['forRoot', () => forRoot({ discover: true })],
  ['forRootAsync', () => forRootAsync({ discover: true, useFactory: () => ({}) })],
  ['its factory', () => forRootAsync({ useFactory: async () => ({ discover: true }) })],
])("finds tools on the application's own instances, with %s", async (_, root) => {
  const { app, names, answer } = await start(root(), Existing);
  expect(names).toEqual(['next', 'whoami']);
  app.get(Counter).count = 41;
  expect(await answer('next')).toBe('42');
  const users = ['ada', 'bo'];
  expect(await Promise.all(users.map((user) => answer('whoami', {}, { user })))).toEqual(users);
});

it('registers a listed class once, where it was listed, on the existing instance', async () => {
  const intercept = jest.fn((_, next) => next());
  const { app, names, answer } = await start(
    forRoot({ discover: true }),
    Existing,
    forFeature({ providers: [Counter], namespace: 'my', interceptors: [{ intercept }] }),
  );
  expect(names.sort()).toEqual(['my_next', 'whoami']);
  await answer('my_next');
  expect(app.select(Existing).get(Counter, { strict: true }).count).toBe(1);
  expect(intercept).toHaveBeenCalledTimes(1);
});

it('takes one instance of a class that two modules provide', async () => {
  @Module({ providers: [Counter] })
  class First {}
  @Module({ providers: [Counter] })
  class Second {}
  const { app, answer } = await start(forRoot({ discover: true }), First, Second);
  await answer('next');
  expect(app.get(Counter).count).toBe(1);
});

it('keeps apart two features that differ only in their namespace', async () => {
  const feature = (namespace) => forFeature({ providers: [Counter], namespace });
  const { names } = await start(forRoot(), feature('a'), feature('b'));
  expect(names.sort()).toEqual(['a_next', 'b_next']);
});

it('refuses an interceptor that is request-scoped through what it injects', async () => {
  @Injectable()
  class Audit {
    constructor(@Inject(Session) private session) {}
    intercept(_, next) {
      return next();
    }
  }
  @Tool({ description: 'Pings.' })
  @Intercept(Audit)
  class Ping {
    run() {}
  }
  const root = forRoot({ providers: [Ping, Audit, Session] });
  await expect(start(root)).rejects.toThrow('Audit is request-scoped');
});

it('runs a mock under the declarations and guards of the class that it replaces', async () => {
  const intercept = jest.fn((_, next) => next());
  @Intercept({ intercept })
  class Mail {
    @Tool({ description: 'Sends.', params })
    send() {
      return 'real';
    }
    @Tool({ description: 'Purges.' })
    purge() {}
  }
  @Module({ providers: [{ provide: Mail, useValue: { send: ({ id }) => `mock ${id}` } }] })
  class Mocked {}
  const { names, answer } = await start(forRoot({ discover: true }), Mocked);
  expect(names).toEqual(['send']);
  expect(await answer('send', { id: 1 })).toBe('mock 1');
  expect(intercept).toHaveBeenCalledTimes(1);
  expect(await answer('send', {})).toContain('/id');

  const feature = forFeature({ providers: [Mail], namespace: 'my' });
  const listed = await start(forRoot({ discover: true }), Mocked, feature);
  expect(await listed.answer('my_send', { id: 2 })).toBe('mock 2');
});

describe('without discover', () => {
  const warningsOf = async (options, ...more) => {
    const logger = { warn: jest.fn(), error: jest.fn() };
    await start(forRoot({ logger, ...options }), Existing, ...more);
    return logger.warn.mock.calls.flat();
  };

  it('warns once of the tools that nobody registered', async () => {
    expect(await warningsOf({})).toEqual([
      expect.stringMatching(/Counter, Account are not registered.*discover: true/),
    ]);
  });

  it('leaves out those that were listed, or registered by the application', async () => {
    @Module({})
    class ByHand {
      constructor(@Inject(ToolRegistry) registry) {
        registry.register(new Counter());
      }
    }
    expect(await warningsOf({}, ByHand, forFeature([Account, Session]))).toEqual([]);
  });

  it('is silent with discover: false', async () => {
    expect(await warningsOf({ discover: false })).toEqual([]);
  });
});
