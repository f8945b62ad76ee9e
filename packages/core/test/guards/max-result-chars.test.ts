import { MaxResultChars, ToolRegistry } from 'toolwright';
import { callOnce, collect, throwing, tool } from '../support';

const giving = (text, ...interceptors) => tool('read', () => text, { interceptors });

it('keeps 100,000 characters by default: the head, a note and the tail', async () => {
  const text = `start${'x'.repeat(1e6)}end`;
  const { resultForLlm, origin, fullText } = await callOnce(giving(text));
  const [, head, omitted, offset, tail] =
    /^(startx+)\n\[… (\d+) characters omitted.*"offset":(\d+).*\]\n(x+end)$/.exec(resultForLlm);
  expect([head.length + Number(omitted) + tail.length, Number(offset)]).toEqual([
    text.length,
    head.length,
  ]);
  expect(resultForLlm.length).toBeLessThanOrEqual(100_000);
  expect([origin === text, fullText === text]).toEqual([true, true]);
  expect(await callOnce(giving('x'.repeat(100_000)))).not.toHaveProperty('fullText');
});

it('lets the innermost limit win, even a higher one', async () => {
  const source = giving('x'.repeat(200_000), MaxResultChars(Infinity));
  const { resultForLlm } = await callOnce(source, { interceptors: [MaxResultChars(200)] });
  expect(resultForLlm).toHaveLength(200_000);
});

it.each([200, 201, 202, 203])('cuts no emoji in half at %i', async (limit) => {
  const { resultForLlm } = await callOnce(giving('😀'.repeat(500), MaxResultChars(limit)));
  expect(resultForLlm.isWellFormed()).toBe(true);
});

it('covers errors and each value of a stream', async () => {
  const long = 'x'.repeat(999);
  const registry = new ToolRegistry({ interceptors: [MaxResultChars(200)] }).register([
    tool('fail', throwing(new Error(long))),
    tool('steps', function* () {
      yield* [long, long];
    }),
  ]);
  const results = [
    await registry.call({ name: 'fail' }),
    ...(await collect(registry.stream({ name: 'steps' }))),
  ];
  expect(results.map(({ resultForLlm }) => resultForLlm.length <= 200)).toEqual([true, true, true]);
});

it('cuts after other interceptors have seen the whole text', async () => {
  const intercept = async (_, next) => {
    const result = await next();
    return { ...result, resultForLlm: result.resultForLlm.replaceAll('secret', '******') };
  };
  const { fullText } = await callOnce(
    giving('secret'.repeat(99), { intercept }, MaxResultChars(200)),
  );
  expect(fullText).toBe('******'.repeat(99));
});
