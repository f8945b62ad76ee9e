import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv/dist/2020';
import { ToolRegistry } from 'toolwright';
import { fromOpenApi } from 'toolwright/openapi';
import { CORPUS, report } from '../../../test/support/corpus';
import { formOf, listen } from './support';

const read = (file) => readFileSync(join(CORPUS, 'openapi', file));
const INDEX = JSON.parse(read('index.json'));
const FORMATS = ['openai-chat', 'openai-responses', 'anthropic', 'gemini', 'mcp'];

async function load(file, options) {
  const { url, requests } = await listen();
  const tools = await fromOpenApi(read(file), { baseUrl: url, ...options });
  const registry = new ToolRegistry().register(tools);
  const sent = async (name, args) => {
    expect((await registry.call({ name, arguments: args })).error).toBeUndefined();
    return requests.at(-1);
  };
  return { registry, requests, sent };
}

test('the documents hold 716 operations', () => {
  expect(INDEX.reduce((sum, { operations }) => sum + operations, 0)).toBe(716);
});

test.each(INDEX)(
  'every operation of $file compiles and exports',
  async ({ file, operations }) => {
    const { registry, requests } = await load(file);
    for (const format of FORMATS) {
      for (const strict of [false, true]) {
        const exported = JSON.parse(JSON.stringify(registry.getSchemas(format, { strict })));
        expect(exported[0].functionDeclarations ?? exported).toHaveLength(operations);
      }
    }

    // A second Ajv, with the meta-schema, judges what is exported. A call compiles our own.
    const options = {
      strict: false,
      validateFormats: false,
      unicodeRegExp: false,
      inlineRefs: false,
    };
    const ajv = new Ajv({ ...options, code: { optimize: false } });
    for (const { name, inputSchema } of registry.getSchemas('mcp')) {
      expect(ajv.compile(inputSchema)({ no_such_field: 1 })).toBe(false);
      const { error } = await registry.call({ name, arguments: { no_such_field: 1 } });
      expect([name, error.code]).toEqual([name, 'invalid_arguments']);
      const { properties } = inputSchema;
      expect(Object.keys(properties).filter((key) => !/^[\w.-]{1,64}$/.test(key))).toEqual([]);
    }
    expect(requests).toEqual([]);
    report(`OpenAPI, ${file}: ${operations} tools`);
  },
  120_000,
);

test('Slack: Swagger 2.0, forms, and a token that is declared as a parameter', async () => {
  const { sent, registry } = await load('slack-web.json', { credentials: { slackAuth: 'xoxb' } });
  const withToken = registry
    .list()
    .filter(
      ({ paramsJsonSchema: { properties } }) =>
        'token' in { ...properties, ...properties.body?.properties },
    );
  expect(withToken.map(({ name }) => name)).toEqual([]);

  const posted = await sent('chat_postMessage', { body: { channel: 'C1', text: 'a & b' } });
  expect(posted).toMatchObject({
    method: 'POST',
    url: '/chat.postMessage',
    headers: { authorization: 'Bearer xoxb' },
  });
  expect(Object.fromEntries(await formOf(posted))).toEqual({ channel: 'C1', text: 'a & b' });
  expect(await sent('conversations_list', { limit: 5 })).toMatchObject({
    method: 'GET',
    url: '/conversations.list?limit=5',
  });
});

test('Discord: 3.1, JSON and an upload', async () => {
  const { sent } = await load('discord.json', { credentials: { BotToken: 'Bot t' } });
  expect(await sent('create_message', { channel_id: '12', body: { content: 'hi' } })).toMatchObject(
    {
      method: 'POST',
      url: '/channels/12/messages',
      body: '{"content":"hi"}',
      headers: { authorization: 'Bot t', 'content-type': 'application/json' },
    },
  );
  const reaction = { channel_id: '1', message_id: '2', emoji_name: '👍' };
  expect(await sent('add_my_message_reaction', reaction)).toMatchObject({
    method: 'PUT',
    url: '/channels/1/messages/2/reactions/%F0%9F%91%8D/@me',
  });
  const body = { name: 'wave', tags: 'hi', file: { content: 'pixels', filename: 'wave.png' } };
  const form = await formOf(await sent('create_guild_sticker', { guild_id: '3', body }));
  expect([form.get('name'), form.get('file').name, await form.get('file').text()]).toEqual([
    'wave',
    'wave.png',
    'pixels',
  ]);
});

test('Qdrant: 3.0, with a filter that contains filters', async () => {
  const { sent, registry } = await load('qdrant.json', { credentials: { 'api-key': 'k' } });
  const filter = { must: [{ should: [{ key: 'city', match: { value: 'Oslo' } }] }] };
  const args = { collection_name: 'my docs', timeout: 3, body: { filter, limit: 2 } };
  const request = await sent('scroll_points', args);
  expect(request).toMatchObject({
    method: 'POST',
    url: '/collections/my%20docs/points/scroll?timeout=3',
    headers: { 'api-key': 'k' },
  });
  expect(JSON.parse(request.body)).toEqual(args.body);
  const wrong = { ...args, body: { filter, limit: 0 } };
  expect((await registry.call({ name: 'scroll_points', arguments: wrong })).ok).toBe(false);
});

test('Twilio: YAML, a basic login, a fixed account and odd names', async () => {
  const { sent } = await load('twilio-api-v2010.yaml', {
    credentials: { accountSid_authToken: { username: 'u', password: 'p' } },
    parameters: { AccountSid: 'AC1' },
  });
  const path = '/2010-04-01/Accounts/AC1/Messages.json';
  const created = await sent('CreateMessage', { body: { To: '+15550100', Body: 'hi' } });
  expect(created).toMatchObject({
    method: 'POST',
    url: path,
    body: 'To=%2B15550100&Body=hi',
    headers: { authorization: 'Basic dTpw' },
  });
  const listed = await sent('ListMessage', { DateSent_lt: '2024-01-01T00:00:00Z' });
  expect(listed.url).toBe(`${path}?DateSent%3C=2024-01-01T00%3A00%3A00Z`);
});

test('Adyen: 3.1 in YAML, with a header parameter', async () => {
  const { sent } = await load('adyen-legal-entity-v3.yaml', { credentials: { ApiKeyAuth: 'k' } });
  const body = {
    type: 'organization',
    organization: { legalName: 'A', registeredAddress: { country: 'NL' } },
  };
  const request = await sent('patch-legalEntities-id', {
    id: 'LE1',
    'x-requested-verification-code': '1_1',
    body,
  });
  expect(request).toMatchObject({
    method: 'PATCH',
    url: '/legalEntities/LE1',
    headers: { 'x-api-key': 'k', 'x-requested-verification-code': '1_1' },
  });
  expect(JSON.parse(request.body)).toEqual(body);
});
