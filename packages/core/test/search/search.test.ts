import { execFileSync } from 'node:child_process';
import { defineTool, ToolRegistry } from 'toolwright';

const tool = (name, description, more) => defineTool({ name, description, run: () => '', ...more });
const fields = (properties, more) => ({ params: { type: 'object', properties, ...more } });
const namesOf = (tools) => tools.map(({ name }) => name);

function library() {
  const Node = { properties: { child: { $ref: '#/$defs/Node' }, sibling: { const: 'acorn' } } };
  return new ToolRegistry().register([
    tool('billing.refundPDFInvoice', 'Gives money back.', { tags: ['finance'] }),
    tool('ship', 'Schedules a delivery.', fields({ postalCode: { description: 'Of the buyer.' } })),
    tool(
      'brew',
      'Makes a drink at the café.',
      fields({ kinds: { items: { enum: ['espresso'] } } }),
    ),
    tool('walk', 'Visits a tree.', fields({ root: { $ref: '#/$defs/Node' } }, { $defs: { Node } })),
    tool('s3_put', 'Stores an object.'),
    tool('forecast', '查询城市的天气预报'),
    tool('who', 'Узнать пользователя'),
  ]);
}

test.each([
  ['a part of a name', 'pdf', 'billing.refundPDFInvoice'],
  ['a name with a digit', 'S3', 's3_put'],
  ['a name that is a stop word', 'who', 'who'],
  ['a tag', 'finance', 'billing.refundPDFInvoice'],
  ['another form of a word', 'deliveries', 'ship'],
  ['a misspelt word', 'expresso', 'brew'],
  ["a parameter's name", 'postal', 'ship'],
  ["a parameter's description", 'buyer', 'ship'],
  ['a choice', 'espresso', 'brew'],
  ['a field behind a circular reference', 'acorn', 'walk'],
  ['a word without its accent', 'CAFE', 'brew'],
  ['text with no spaces', '北京明天天气如何', 'forecast'],
  ['another alphabet', 'узнать', 'who'],
])('finds a tool by %s', (_, query, name) => {
  expect(namesOf(library().search(query))).toEqual([name]);
});

test.each([
  ['3D', '3d'],
  ['2FA', '2fa'],
  ['s3Put', 'put'],
])('the query %s finds the word %s', (query, word) => {
  expect(new ToolRegistry().register(tool('x', word)).search(query)).toHaveLength(1);
});

test.each([
  ['putS3ACL', 'put s3 acl'],
  ['putS3ACLs', 's3 acl'],
  ['copyEC2S3URL', 'copy ec2 s3 url'],
  ['base64URLEncode', 'base64 url encode'],
  ['reset2FACode', 'reset 2fa code'],
  ['render3DModel', 'render 3d model'],
  ['listB2BLeads', 'b2b lead'],
  ['XMLToJSON', 'xml json'],
  ['getIDByName', 'id name'],
  ['signURLs', 'url'],
  ['assignIPv6Address', 'ipv6 address'],
])('the name %s is found by each of: %s', (name, words) => {
  const registry = new ToolRegistry().register(tool(name, 'Other.'));
  const all = `${words} ${words.toUpperCase().replace('IPV6', 'IPv6')}`.split(' ');
  expect(all.filter((word) => registry.search(word).length === 0)).toEqual([]);
});

test.each([
  ['https://example.com/a', ['url']],
  ['ada@example.com', ['email']],
  ['./src/main.ts', ['path']],
  ['C:\\notes.txt', ['path']],
  ['2031-04-09', ['date', 'year']],
  ['9/4/31', ['date']],
  ['Oct 9', ['date']],
  ['7:30', ['time']],
  ['11pm', ['time']],
  ['1887', ['year']],
  ['[3, 1]', ['array']],
  ['Market 9, and/or 31000 [sic]', []],
])('the value %s finds the tools that take %j', (query, expected) => {
  const kinds = ['url', 'email', 'path', 'date', 'time', 'year', 'array'];
  const tools = kinds.map((kind) => tool(kind, 'Takes one.'));
  expect(namesOf(new ToolRegistry().register(tools).search(query)).sort()).toEqual(expected);
});

test.each([
  ["I'd like a loan", ['lend']],
  ['I am interested in a loan', ['lend']],
  ['help me like this', ['like_post']],
  ['help with interest', ['get_help', 'interest_rate']],
])('the way of asking in "%s" finds no tool of its own', (query, expected) => {
  const names = ['like_post', 'interest_rate', 'get_help'];
  const tools = [tool('lend', 'Makes a loan.'), ...names.map((name) => tool(name, 'Other.'))];
  expect(namesOf(new ToolRegistry().register(tools).search(query)).sort()).toEqual(expected);
});

test('of two equal matches, the tool with fewer required fields comes first', () => {
  const registry = new ToolRegistry().register([
    tool('x', 'Mail.', fields({ to: {}, cc: {} }, { required: ['to', 'cc'] })),
    tool('y', 'Mail.', fields({ to: {}, cc: {} }, { required: ['to'] })),
  ]);
  expect(namesOf(registry.search('mail'))).toEqual(['y', 'x']);
});

test.each(['', ' ?! ', 'of the a', 'zebra', 'constructor __proto__', 'x'.repeat(1e6)])(
  'finds nothing for query %#',
  (query) => expect(library().search(query)).toEqual([]),
);

test('a description counts for more than a parameter, and an exact name for most', () => {
  const registry = new ToolRegistry().register([
    tool('a', 'Other.', fields({ x: { description: 'Mail.' } })),
    tool('b', 'Mail.', fields({ x: { description: 'Other.' } })),
  ]);
  expect(namesOf(registry.search('mail'))).toEqual(['b', 'a']);
  registry.register([tool('mail_mail', 'Mail.'), tool('mail', 'Other.')]);
  expect(registry.search('mail')[0]).toBe(registry.get('mail'));
});

test.each([
  ['a phrase', ['Rate an exchange.', 'Exchange rate.'], 'exchange rate'],
  ['a number beside its word', ['Files form 1040.', 'Files form 1099.'], 'form 1099'],
  ['a word that the query repeats', ['Mail.', 'Post.'], 'mail post, any old post'],
  ['the shorter text, repeats included,', ['Mail fast, fast, fast.', 'Mail fast.'], 'mail'],
])('%s settles a tie', (_, [first, second], query) => {
  const registry = new ToolRegistry().register([tool('x', first), tool('y', second)]);
  expect(namesOf(registry.search(query))).toEqual(['y', 'x']);
});

test('a name that the query holds whole comes before one that it holds in part', () => {
  const tools = [tool('list_user_keys', 'Users.'), tool('list_users', 'Keys.')];
  expect(new ToolRegistry().register(tools).search('list the users')[0].name).toBe('list_users');
});

test('repeating one word does not drown the rest of a query', () => {
  const registry = new ToolRegistry().register([
    tool('x', 'Mail desk lamp.'),
    tool('y', 'Fast cash loan.'),
  ]);
  expect(namesOf(registry.search(`${'mail '.repeat(50)} fast cash loan`))).toEqual(['y', 'x']);
});

test('a name loses less by a common word that the query lacks than by a rare one', () => {
  const registry = new ToolRegistry().register([
    tool('mail_fax', 'Get.'),
    tool('mail_get', 'Fax.'),
    tool('other', 'Get.'),
  ]);
  expect(namesOf(registry.search('mail'))).toEqual(['mail_get', 'mail_fax']);
});

test('gives five tools unless told otherwise', () => {
  const registry = new ToolRegistry().register([...'abcdefg'].map((name) => tool(name, 'Mail.')));
  expect(registry.search('mail')).toHaveLength(5);
  expect(registry.search('mail', { limit: 6 })).toHaveLength(6);
  expect(() => registry.search('mail', { limit: 0 })).toThrow('limit must be a whole number');
  expect(() => registry.search(undefined)).toThrow('query must be a string');
});

test('follows the registry, and keeps to a view', () => {
  const registry = library();
  const view = registry.select({ tag: 'finance' });
  const found = (source) => namesOf(source.search('delivery'));
  expect([found(registry), found(view)]).toEqual([['ship'], []]);
  registry.disable('ship');
  expect(found(registry)).toEqual([]);
  registry.register(tool('charge', 'Bills a delivery.', { tags: ['finance'] }));
  expect(found(view)).toEqual(['charge']);
  registry.unregister('charge');
  expect(found(view)).toEqual([]);
});

test('loads its libraries at first use', () => {
  const script = `
    const { ToolRegistry } = require('./packages/core/src/public.ts');
    const isLoaded = () => Object.keys(require.cache).some((file) => /minisearch|porter2/.test(file));
    const registry = new ToolRegistry();
    const before = isLoaded();
    registry.search('mail');
    process.stdout.write([before, isLoaded()].join());`;
  const output = execFileSync(process.execPath, ['--import', 'tsx', '--eval', script]);
  expect(String(output)).toBe('false,true');
}, 60_000);
