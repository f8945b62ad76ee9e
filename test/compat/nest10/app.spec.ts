import { Test, TestingModule } from '@nestjs/testing';
import { defineTool, ToolRegistry } from 'toolwright';
import { toAiSdk } from 'toolwright/ai-sdk';
import { toLangChain } from 'toolwright/langchain';
import { callTool } from 'toolwright/testing';
import { z } from 'zod';
import { AppModule, Store, Tickets } from './app.module';
import { mainJob } from './job';
import { callProviders } from './remote';

const PAID = '{"cents":500,"instances":true,"payer":{"name":"Ada"}}';

let app: TestingModule;
let registry: ToolRegistry;
const open = () => registry.call({ name: 'open_ticket', arguments: { title: 'It leaks' } });

beforeEach(async () => {
  app = await (await Test.createTestingModule({ imports: [AppModule] }).compile()).init();
  registry = app.get(ToolRegistry);
});
afterEach(() => app.close());

it('runs the main job with the tools of its own modules', async () => {
  expect((await mainJob(registry)).results[1]).toBe(PAID);
});

it("describes a DTO from Swagger's metadata", () => {
  const { properties } = registry.get('open_ticket')!.paramsJsonSchema;
  expect(properties).toMatchObject({
    title: { type: 'string', description: 'One line.' },
    priority: { enum: ['low', 'high'] },
  });
  expect(properties).not.toHaveProperty('internal');
});

it("runs on the application's own instances, and their spies", async () => {
  jest.spyOn(app.get(Store), 'save').mockReturnValue({ id: 2, title: 'stored' });
  expect(await open()).toSucceedWith({ id: 2, title: 'stored' });
  jest.spyOn(app.get(Tickets), 'open').mockReturnValue({ id: 3, title: 'spied' });
  expect(await open()).toSucceedWith({ id: 3, title: 'spied' });
});

it('takes a Zod 3 schema', async () => {
  const params = z.object({ n: z.number().min(1) });
  const double = defineTool({
    name: 'double',
    description: 'Doubles.',
    params,
    run: ({ n }) => n * 2,
  });
  expect(await callTool(double, { n: 2 })).toSucceedWith(4);
  expect(await callTool(double, { n: 0 })).toRejectArgument('n');
});

it("runs the main job through each vendor's client", async () => {
  expect(await callProviders(process.env.SERVER_URL!)).toEqual([PAID, PAID, PAID]);
});

it('gives its tools to LangChain and the AI SDK', async () => {
  const args = { title: 'It leaks' };
  const forLangChain = toLangChain(registry).find(({ name }) => name === 'open_ticket');
  expect(await forLangChain!.invoke(args)).toBe('{"id":1,"title":"It leaks"}');
  const { execute } = toAiSdk(registry).open_ticket;
  expect(JSON.stringify(await execute!(args, { toolCallId: 'c1', messages: [] }))).toContain(
    'It leaks',
  );
});
