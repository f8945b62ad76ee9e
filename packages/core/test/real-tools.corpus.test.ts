import { loadTool, ToolRegistry } from 'toolwright';
import { readCorpus, report } from '../../../test/support/corpus';
import { tool } from './support';

const echoing = (name, params) => tool(name, (args) => args, { params });

describe('mcp-tools.jsonl', () => {
  const rows = readCorpus('mcp-tools.jsonl');

  it('loads all 348 tools, and each can judge a call', async () => {
    const registry = new ToolRegistry({ thinkAugment: true });
    for (const { server, name, inputSchema } of rows) {
      registry.register(echoing(name, inputSchema), {
        namespace: `mcp_${server.replace(/\W/g, '_')}`,
      });
    }
    expect(registry.getSchemas()).toHaveLength(348);
    for (const { name, paramsJsonSchema } of registry.list()) {
      const result = await registry.call({ name, arguments: '{}' });
      if (paramsJsonSchema.required?.length)
        expect(result).toRejectArgument(paramsJsonSchema.required[0]);
      else expect([undefined, 'invalid_arguments']).toContain(result.error?.code);
    }
  });

  it("enforces read_pdf's draft-04 bound", async () => {
    const { inputSchema } = rows.find(({ name }) => name === 'read_pdf');
    const readPdf = loadTool(echoing('read_pdf', inputSchema));
    const page = (n) => readPdf.call({ sources: [{ path: 'a.pdf', pages: [n] }] });
    expect(await page(1)).toSucceed();
    await expect(page(0)).rejects.toMatchObject({ code: 'invalid_arguments' });
  });
});

describe.each([false, true])('bfcl.jsonl with thinkAugment %s', (thinkAugment) => {
  const reason = thinkAugment ? 'The user asked.' : undefined;
  const outcomes = [];

  beforeAll(async () => {
    for (const { tools, calls } of readCorpus('bfcl.jsonl')) {
      const registry = new ToolRegistry({ thinkAugment });
      registry.register(tools.map(({ name, parameters }) => echoing(name, parameters)));
      const wireNames = registry.getSchemas().map((schema) => schema.function.name);
      for (const call of calls) {
        const name = wireNames[tools.findIndex((one) => one.name === call.name)];
        const text = JSON.stringify({ ...call.arguments, toolcall_reason: reason });
        outcomes.push({ call, result: await registry.call({ name, arguments: text }) });
      }
    }
  });

  it('brings all 737 valid calls to their tool with every given value unchanged', () => {
    const valid = outcomes.filter(({ call }) => call.valid);
    expect(valid).toHaveLength(737);
    for (const { call, result } of valid) {
      expect(result).toSucceed();
      expect(result.origin).toMatchObject(call.arguments);
      expect(result.origin).not.toHaveProperty('toolcall_reason');
      const { toolName, repairs } = result.meta;
      expect([toolName, repairs, result.meta.reason]).toEqual([call.name, undefined, reason]);
    }
  });

  it('refuses each of the 5 invalid calls, or lists its mend', () => {
    const results = outcomes.filter(({ call }) => !call.valid).map(({ result }) => result);
    const refused = results.filter(({ error }) => error?.code === 'invalid_arguments').length;
    const mended = results.filter(({ ok, meta }) => ok && meta.repairs?.length > 0).length;
    report(`bfcl.jsonl: of the invalid calls, ${refused} refused and ${mended} mended`);
    expect([results.length, refused + mended]).toEqual([5, 5]);
  });
});
