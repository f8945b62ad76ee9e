import { toolReturn } from 'toolwright';
import { Brain, Chain, ChatLLM, DeskLLM } from 'toolwright/agent';
import { call, playing, readWhole, searchIds, sentText } from './context-helpers';
import { registryOf, tool } from './helpers';

const BOUND = 9000;
const rowsOf = (name, count) =>
  `${'12,sale\n'.repeat(count)}7,${name}\n${'3,sale\n'.repeat(count)}`;
const csv = (text) => ({ type: 'file', mediaType: 'text/csv', data: btoa(text) });
const PDF = { type: 'file', mediaType: 'application/pdf', data: 'JVBERg==' };

/** As an adapter sends it, which opens each text file. */
const sentChars = (request) =>
  request.messages
    .flatMap(({ content }) => content)
    .filter((part) => part.mediaType === 'text/csv')
    .reduce((sum, { data }) => sum + atob(data).length, sentText(request).length);

function chainOn(llm) {
  let count = 0;
  const report = () =>
    toolReturn({ resultForLlm: 'Done.', files: [csv(rowsOf(`mark${count++}x`, 1500)), PDF] });
  return new Chain({ name: 'c', llm, tools: registryOf(tool('report', report)) });
}

it.each(['in-place', 'append-only'])(
  'bounds text files, and reads them back: %s',
  async (layout) => {
    const model = playing(function* () {
      for (let step = 0; step < 4; step++) yield call('report');
      const [id] = yield* searchIds('mark1x', 1);
      return yield* readWhole(id);
    });
    const { output } = await chainOn(new ChatLLM({ model, layout, maxContextChars: BOUND })).run(
      'Go.',
    );
    expect(output).toContain(rowsOf('mark1x', 1500));
    expect(Math.max(...model.requests.map(sentChars))).toBeLessThanOrEqual(BOUND);
    expect(model.requests[1].messages.at(-1).content).toContainEqual(PDF);
  },
);

it('shows the head and tail of a long text file on a desk', async () => {
  const model = playing(function* () {
    yield { text: '<desk:call name="report">{}</desk:call>' };
  });
  await chainOn(new DeskLLM({ model, maxContextChars: BOUND })).run('Go.');
  expect(sentText(model.requests[1])).toMatch(/12,sale[^]*read_result[^]*3,sale/);
  expect(sentChars(model.requests[1])).toBeLessThanOrEqual(BOUND);
});

it("counts the text files of the input and of earlier turns' inputs", async () => {
  const model = playing(function* () {});
  const brain = new Brain({ chain: chainOn(new ChatLLM({ model, maxContextChars: BOUND })) });
  const send = (rows) => brain.run([csv(rowsOf('x', rows))], { conversationId: 'c' });
  for (let turn = 0; turn < 4; turn++) expect((await send(300)).state).toBe('succeeded');
  expect((await send(1500)).error.code).toBe('context_too_small');
  expect((await send(1)).state).toBe('succeeded');
  expect(Math.max(...model.requests.map(sentChars))).toBeLessThanOrEqual(BOUND);
});
