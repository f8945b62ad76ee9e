import { defineTool, ToolExecutionError } from 'toolwright';
import { callTool, createToolContext, fakeNeural } from 'toolwright/testing';

describe('fakeNeural', () => {
  it.each([[{ id: 1 }], [{ input: 'x' }], ['{"a":1}'], [0], [[1, 2]], [null]])(
    'gives a function %j, and nothing else',
    async (args) => {
      const find = jest.fn().mockResolvedValue('found');
      const { neural } = createToolContext({ neural: fakeNeural({ find }) });
      expect(await neural.call('find', args)).toSucceedWith('found');
      expect(find.mock.calls).toEqual([[args]]);
    },
  );

  it('fails as a real neural does', async () => {
    const neural = fakeNeural({ find: () => Promise.reject(new Error('Gone.')) });
    await expect(neural.call('find')).rejects.toBeInstanceOf(ToolExecutionError);
    await expect(neural.call('other')).rejects.toMatchObject({ code: 'unknown_tool' });
    expect(() => fakeNeural({ find: 3 as never })).toThrow('find must be a function');
  });

  it('serves a tool with calls of each kind, and with signals', async () => {
    const heard = jest.fn();
    const neural = fakeNeural({
      one: () => 1,
      *count() {
        yield 2;
        yield 3;
      },
    }).on('done', heard);
    const tool = defineTool({
      name: 'sum',
      description: 'Sums.',
      mergeContext: true,
      async run(ctx) {
        const all = [ctx.neural.callSync('one').origin];
        for await (const { origin } of ctx.neural.stream('count')) all.push(origin);
        ctx.neural.emit('done', all.length);
        return all;
      },
    });
    expect(await callTool(tool, {}, { neural })).toSucceedWith([1, 2, 3]);
    expect(heard).toHaveBeenCalledWith(3);
  });
});
