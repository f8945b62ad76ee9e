import { Allow, defineTool, ToolRegistry } from 'toolwright';

const tool = (name, description, more) => defineTool({ name, description, run: () => '', ...more });
const namesOf = (tools) => tools.map(({ name }) => name);
const never = () => new Promise(() => {});

const TOPICS = [/money|cash|refund/i, /parcel|package/i, /calendar|gym/i];
const byTopic = async (texts) => texts.map((text) => TOPICS.map((topic) => +topic.test(text)));
const isQuery = (texts) => !texts[0].includes(': ');

function shop(options) {
  const embed = jest.fn(byTopic);
  const logger = { warn: jest.fn(), error: jest.fn() };
  const registry = new ToolRegistry({ embed, logger, ...options }).register([
    tool('repay', 'Gives money back.'),
    tool('trackParcel', 'Says where a delivery is.'),
    tool('book', 'Adds to the calendar.'),
  ]);
  const embedded = () => embed.mock.calls.flatMap(([texts]) => (isQuery(texts) ? [] : texts));
  const find = async (query, more) => namesOf(await registry.find(query, more));
  return { registry, embed, embedded, find, warn: logger.warn };
}

const many = (count) => Array.from({ length: count }, (_, at) => tool(`t${at}`, 'Sends cash.'));

afterEach(() => jest.useRealTimers());

describe('ranking', () => {
  test('finds by meaning what shares no word, and by words what the model misses', async () => {
    const { registry, find } = shop();
    expect(registry.search('gym session')).toEqual([]);
    expect(await find('gym session')).toEqual(['book']);
    expect(await find('delivery')).toEqual(['trackParcel']);
    expect(await find('gym delivery')).toEqual(['book', 'trackParcel']);
    expect(await find('gym delivery', { limit: 1 })).toEqual(['book']);
  });

  test('words settle a tie in meaning, and an exact name comes first', async () => {
    const { registry, find } = shop();
    registry.register([tool('wire', 'Sends money abroad.'), tool('cash', 'Other parcel, gym.')]);
    expect((await find('refund abroad'))[0]).toBe('wire');
    expect((await find('cash'))[0]).toBe('cash');
  });

  test("an embedding's length does not count, and a typed array will do", async () => {
    const { embed, find } = shop();
    const vectors = { cash: [1, 0], repay: [0.1, 0.01], track: [90, 90], book: [0, 1] };
    embed.mockImplementation(async (texts) =>
      texts.map((text) => Float32Array.from(vectors[text.match(/\w+/)[0]])),
    );
    expect(await find('cash')).toEqual(['repay', 'trackParcel']);
  });

  test('is search without embed', async () => {
    const { registry, find } = shop({ embed: undefined });
    expect([await find('gym'), await registry.find('money')]).toEqual([
      [],
      [registry.get('repay')],
    ]);
  });

  test('keeps to a view, and embeds nothing that the view hides', async () => {
    const { registry, embedded } = shop();
    registry.register(tool('rob', 'Takes cash.', { interceptors: [Allow(() => false)] }));
    const view = (await registry.allowed({})).select(({ name }) => name !== 'book');
    expect(namesOf(await view.find('rob the gym of cash'))).toEqual(['repay']);
    expect(embedded()).toEqual([
      'repay: Gives money back.',
      'track parcel: Says where a delivery is.',
    ]);
  });

  test('follows changes that are made while it waits', async () => {
    const { registry, find } = shop();
    const found = find('cash');
    registry.disable('repay').register(tool('till', 'Holds cash.'));
    expect(await found).toEqual(['till']);
  });

  test('bad input is refused, and a search for nothing costs nothing', async () => {
    const { registry, embed, find } = shop();
    await expect(find(7)).rejects.toThrow('query must be a string');
    await expect(find('cash', { limit: 0 })).rejects.toThrow('limit must be a whole number');
    expect([await find(' '), await registry.select(() => false).find('cash')]).toEqual([[], []]);
    expect(embed).not.toHaveBeenCalled();
    expect(() => shop({ embed: {} })).toThrow('embed must be a function');
    expect(() => shop({ embedTimeoutMs: 0 })).toThrow('embedTimeoutMs must be a whole number');
  });
});

describe('a tool is embedded once', () => {
  test('in batches, whatever views, registries and concurrent finds there are', async () => {
    const { registry, embed, embedded } = shop();
    registry.register(many(147));
    const other = new ToolRegistry({ embed }).register(registry.list());
    const sources = [registry, registry.select('book'), await registry.allowed({}), other];
    await Promise.all(sources.map((source) => source.find('cash')));
    await registry.disable('book').enable('book').find('cash');
    expect(embed.mock.calls.map(([texts]) => texts.length).filter((n) => n > 1)).toEqual([
      64, 64, 22,
    ]);
    expect(embedded()).toHaveLength(150);
  });

  test('however many there are', async () => {
    const { registry, embedded, find } = shop();
    registry.register(many(4200));
    await find('cash');
    await find('gym');
    expect(embedded()).toHaveLength(4203);
  });

  test('and again when it is replaced', async () => {
    const { registry, embedded, find } = shop();
    await find('gym');
    registry.unregister('book');
    registry.register(tool('book', 'Enters cash.'));
    expect(await find('gym')).toEqual([]);
    expect(embedded().slice(3)).toEqual(['book: Enters cash.']);
  });

  test('in a text of bounded length', async () => {
    const { registry, embed, find } = shop();
    registry.register(tool('long', '😀'.repeat(9000)));
    await find('x'.repeat(9000));
    const lengths = embed.mock.calls.flat(2).map((text) => text.length);
    expect(Math.max(...lengths)).toBe(2001);
  });
});

describe('when embed fails', () => {
  const each = (embedding) => async (texts) => texts.map(() => embedding);
  const FAULTS = [
    ['rejects', () => Promise.reject(new Error('quota')), 'quota'],
    ['throws', () => JSON.parse('{'), 'JSON'],
    ['gives too few', async (texts) => (await byTopic(texts)).slice(1), 'expected a list of'],
    ['gives too many', (texts) => byTopic([...texts, '']), 'expected a list of'],
    ['gives no list', async () => ({ data: [] }), 'but got {"data":[]}'],
    ['gives NaN', each([1, NaN, 0]), 'finite numbers'],
    ['gives null', each(null), 'finite numbers'],
    ['gives text', each('AAAA'), 'finite numbers'],
    ['gives empty embeddings', each([]), 'finite numbers'],
    ['hangs', never, 'no answer in 10000 ms (embedTimeoutMs)'],
  ];

  describe.each(['query', 'tools'])('for the %s', (part) => {
    test.each(FAULTS)('and %s, it warns once, uses words, and recovers', async (_, fault, why) => {
      jest.useFakeTimers();
      const { embed, find, warn } = shop();
      embed.mockImplementation((texts) =>
        isQuery(texts) === (part === 'query') ? fault(texts) : byTopic(texts),
      );
      for (let round = 0; round < 2; round++) {
        const found = Promise.all([find('gym delivery'), find('gym')]);
        await jest.advanceTimersByTimeAsync(10_000);
        expect(await found).toEqual([['trackParcel'], []]);
      }
      expect(warn.mock.calls).toEqual([[expect.stringContaining(why)]]);
      embed.mockImplementation(byTopic);
      expect(await find('gym')).toEqual(['book']);
      expect(jest.getTimerCount()).toBe(0);
    });
  });

  test('embeddings of unequal sizes are not kept', async () => {
    const { embed, find, warn } = shop();
    embed.mockImplementationOnce(byTopic).mockResolvedValueOnce([[1, 0, 0], [1], [0, 0, 1]]);
    expect([await find('gym'), await find('gym')]).toEqual([[], ['book']]);
    expect(warn.mock.calls).toEqual([
      [expect.stringContaining("1 numbers, and the query's has 3")],
    ]);
  });

  test('one query of another size costs no tool its embedding, and a new model does', async () => {
    const { embed, embedded, find, warn } = shop();
    await find('gym');
    embed.mockImplementationOnce(each([1]));
    expect([await find('gym'), await find('gym')]).toEqual([[], ['book']]);
    expect(embedded()).toHaveLength(3);
    embed.mockImplementation(async (texts) => (await byTopic(texts)).map((one) => [0, ...one]));
    expect([await find('gym'), await find('gym')]).toEqual([[], ['book']]);
    expect(embedded()).toHaveLength(6);
    expect(warn).toHaveBeenCalledTimes(2);
  });

  test('the batches before the failure are kept, and those after it are not sent', async () => {
    const { registry, embed, embedded, find } = shop();
    registry.register(many(147));
    embed.mockImplementationOnce(byTopic).mockImplementationOnce(byTopic).mockRejectedValueOnce('');
    expect([await find('gym'), embedded().length]).toEqual([[], 128]);
    expect([await find('gym'), embedded().length]).toEqual([['book'], 128 + 86]);
  });
});

describe('an abort', () => {
  test('rejects at once, with no warning and no timer left', async () => {
    jest.useFakeTimers();
    const { embed, find, warn } = shop();
    embed.mockImplementation(never);
    const controller = new AbortController();
    const found = find('gym', { signal: controller.signal });
    controller.abort(new Error('left'));
    await expect(found).rejects.toThrow('left');
    await expect(find('gym', { signal: controller.signal })).rejects.toThrow('left');
    expect([embed.mock.calls.length, warn.mock.calls, jest.getTimerCount()]).toEqual([1, [], 0]);
  });

  test('leaves the batch to another find that waits for it', async () => {
    const { embed, embedded, find } = shop();
    const controller = new AbortController();
    const first = find('gym', { signal: controller.signal });
    embed.mockImplementation(async (texts) => {
      if (isQuery(texts)) return byTopic(texts);
      controller.abort(new Error('left'));
      await expect(first).rejects.toThrow('left');
      return byTopic(texts);
    });
    expect(await find('gym')).toEqual(['book']);
    expect(embedded()).toHaveLength(3);
  });
});
