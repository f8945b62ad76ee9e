import { jest } from '@jest/globals';
import { Inject, Injectable, Module, Scope, UseGuards, UsePipes } from '@nestjs/common';
import { REQUEST } from '@nestjs/core';
import { defineTool, Intercept, Tool, ToolRegistry } from 'toolwright';
import { ToolwrightModule } from 'toolwright/nest';
import { params, start } from './support';

@Injectable()
class Orders {
  seen = [];
  find = (id) => `order ${id}`;
}

@Module({ providers: [Orders], exports: [Orders] })
class OrdersModule {}

@Injectable()
class OrderTools {
  constructor(@Inject(Orders) private orders) {}

  @Tool({ description: 'Finds an order.', params })
  findOrder({ id }) {
    return this.orders.find(id);
  }
}

@Injectable()
class Audit {
  constructor(@Inject(Orders) private orders) {}

  intercept(call, next) {
    this.orders.seen.push(call.tool.name);
    return next();
  }
}

it('finds tools among the providers given to it, and no others', async () => {
  @Injectable()
  @Tool({ description: 'Lists the tools.' })
  class ListTools {
    constructor(@Inject(ToolRegistry) private registry) {}
    run() {
      return this.registry.list().length;
    }
  }
  @Module({ providers: [OrderTools, Orders] })
  class Elsewhere {}

  const { names, answer } = await start(
    Elsewhere,
    ToolwrightModule.forRoot({ providers: [ListTools, Orders] }),
    ToolwrightModule.forFeature({
      imports: [OrdersModule],
      providers: [OrderTools],
      namespace: 'shop',
    }),
  );
  expect(names).toEqual(['list_tools', 'shop_find_order']);
  expect(await answer('list_tools')).toBe('2');
  expect(await answer('shop_find_order', { id: 7 })).toBe('order 7');
  expect(await answer('shop_find_order', { id: 'x' })).toContain('/id: expected');
});

it('keeps the registries of two applications apart', async () => {
  const root = ToolwrightModule.forRoot();
  const first = await start(root, ToolwrightModule.forFeature([OrderTools, Orders]));
  const second = await start(root);
  expect([first.names, second.names]).toEqual([['find_order'], []]);
});

it('takes values, async factories and the instance of another module', async () => {
  const made = (name) => defineTool({ name, description: name, run: () => name });
  @Module({ providers: [OrderTools, Orders], exports: [OrderTools] })
  class Shop {}

  const providers = [
    { provide: 'one', useValue: made('one') },
    { provide: 'more', useFactory: async () => [made('two'), made('three')] },
    { provide: 'setting', useValue: ['not', 'tools'] },
    { provide: 'alias', useExisting: OrderTools },
  ];
  const { app, names, answer } = await start(
    ToolwrightModule.forRoot({ imports: [Shop], providers }),
  );
  app.get(Orders).find = () => 'shared';
  expect(names).toEqual(['one', 'two', 'three', 'find_order']);
  expect(await answer('find_order', { id: 1 })).toBe('shared');
});

it('builds interceptor classes with their dependencies', async () => {
  class Shout {
    async intercept(_, next) {
      return { ...(await next()), resultForLlm: 'PONG' };
    }
  }
  @Tool({ description: 'Pings.' })
  @Intercept(Audit, Shout)
  class Ping {
    run() {}
  }
  const { app, answer } = await start(
    ToolwrightModule.forRoot({ imports: [OrdersModule], providers: [Ping], interceptors: [Audit] }),
  );
  expect(await answer('ping')).toBe('PONG');
  expect(app.get(Orders).seen).toEqual(['ping', 'ping']);
});

it('takes its options from an async factory', async () => {
  const { app, registry, answer } = await start(
    ToolwrightModule.forRootAsync({
      imports: [OrdersModule],
      providers: [OrderTools, Audit],
      inject: [Audit],
      useFactory: async (audit) => ({ thinkAugment: true, interceptors: [audit] }),
    }),
  );
  expect(registry.getSchemas('mcp')[0].inputSchema.properties).toHaveProperty('toolcall_reason');
  expect(await answer('find_order', { id: 1, toolcall_reason: 'asked' })).toBe('order 1');
  expect(app.get(Orders).seen).toEqual(['find_order']);
});

describe('request scope', () => {
  let built = 0;

  @Injectable({ scope: Scope.REQUEST })
  class Session {
    number = ++built;
    constructor(@Inject(REQUEST) public request) {}
  }

  // It is request-scoped only through what it injects.
  @Injectable()
  class SessionTools {
    constructor(@Inject(Session) private session) {}

    @Tool({ description: 'Says who asks.', params })
    async *whoami({ id }) {
      yield await new Promise((resolve) => setImmediate(resolve));
      return `${id}:${this.session.request.user}`;
    }
  }

  it.each([
    ['a class', SessionTools],
    ['useClass', { provide: 'tools', useClass: SessionTools }],
    [
      'a factory',
      { provide: SessionTools, inject: [Session], useFactory: (s) => new SessionTools(s) },
    ],
  ])('builds %s for each valid call, with deps as the request', async (_, provider) => {
    built = 0;
    const feature = ToolwrightModule.forFeature([provider, Session]);
    const { answer } = await start(ToolwrightModule.forRoot(), feature);
    await answer('whoami', { id: 'bad' });
    expect(built).toBe(0);

    const ids = Array.from({ length: 20 }, (_, id) => id);
    const answers = await Promise.all(
      ids.map((id) => answer('whoami', { id }, { user: `u${id}` })),
    );
    expect(answers).toEqual(ids.map((id) => `${id}:u${id}`));
    expect(built).toBe(20);
    expect(await answer('whoami', { id: 0 })).toBe('0:undefined');
  });

  it('gives an error result when a provider cannot be built', async () => {
    const useFactory = () => Promise.reject(new Error('no tenant'));
    const providers = [SessionTools, { provide: Session, scope: Scope.REQUEST, useFactory }];
    const { answer } = await start(ToolwrightModule.forRoot({ providers }));
    expect(await answer('whoami', { id: 1 })).toBe('Error: no tenant');
  });
});

it("does not run Nest's guards and pipes, as the manual warns", async () => {
  const [canActivate, transform] = [jest.fn(() => false), jest.fn()];
  @Tool({ description: 'Opens.', params })
  @UseGuards({ canActivate })
  @UsePipes({ transform })
  class Open {
    run({ id }) {
      return id;
    }
  }
  const { answer } = await start(ToolwrightModule.forRoot({ providers: [Open] }));
  expect(await answer('open', { id: 1 })).toBe('1');
  expect([canActivate.mock.calls, transform.mock.calls]).toEqual([[], []]);
});

describe('fails at start-up', () => {
  const { forRoot, forRootAsync, forFeature } = ToolwrightModule;

  @Tool({ description: 'Pings.' })
  @Intercept(Audit)
  class Ping {
    run() {}
  }

  it.each([
    ['needs ToolwrightModule.forRoot', () => [forFeature([OrderTools, Orders])]],
    ['none of its providers has a tool', () => [forRoot(), forFeature([Orders])]],
    ['providers[1] is undefined', () => [forRoot({ providers: [Orders, undefined] })]],
    ['"tools" is not an option', () => [forRoot({ tools: [OrderTools] })]],
    ['is not an object of options', () => [forRoot([OrderTools])]],
    [
      '"interceptors" is not an option',
      () => [forRootAsync({ useFactory() {}, interceptors: [] })],
    ],
    [
      '"providers" is not an option',
      () => [forRootAsync({ useFactory: () => ({ providers: [] }) })],
    ],
    [
      'takes namespace, interceptors, deferred',
      () => [forRoot(), forFeature({ providers: [OrderTools, Orders], prefix: 'a' })],
    ],
    ['discover must be true or false', () => [forRoot({ discover: 'yes' })]],
    ['Audit has dependencies', () => [forRoot({ providers: [Ping] })]],
    ['must be instances', () => [forRootAsync({ useFactory: () => ({ interceptors: [Audit] }) })]],
    [
      'both claim the tool name',
      () => [forRoot({ providers: [OrderTools, Orders] }), forFeature([OrderTools, Orders])],
    ],
  ])('with "%s"', async (message, modules) => {
    await expect((async () => start(...modules()))()).rejects.toThrow(message);
  });
});
