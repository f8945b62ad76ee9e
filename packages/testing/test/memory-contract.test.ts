import { execFileSync } from 'node:child_process';
import { InMemoryMemory } from 'toolwright/agent';
import { describeMemoryContract } from 'toolwright/testing';

describeMemoryContract('InMemoryMemory', () => new InMemoryMemory());

/** The rules that a store breaks, each with its error's message. */
async function brokenRules(create, options = {}) {
  const tests = [];
  const runner = { describe: (_, body) => body(), test: (rule, body) => tests.push([rule, body]) };
  describeMemoryContract('a store', create, { ...options, runner });
  const broken = [];
  for (const [rule, body] of tests) {
    await body().catch((error) => broken.push(`${rule}: ${error.message.slice(0, 200)}`));
  }
  return broken;
}

/** A sound store with some of its methods replaced. */
const altered = (change) => () => {
  const sound = new InMemoryMemory();
  const names = Object.getOwnPropertyNames(InMemoryMemory.prototype);
  return {
    ...Object.fromEntries(names.map((name) => [name, sound[name].bind(sound)])),
    ...change(sound),
  };
};

const rewriting = (change) => (sound) => ({
  commitMessage: (id, message) =>
    sound.commitMessage(id, JSON.parse(change(JSON.stringify(message)))),
});

test.each([
  ['drops NUL', rewriting((text) => text.replaceAll(' \\u0000', ' ')), 'keeps NUL'],
  ['mends lone surrogates', rewriting((text) => text.replaceAll('\\ud83d', '\ufffd')), 'keeps NUL'],
  ['cuts long results', rewriting((text) => text.replace('0123456789'.repeat(9), '')), '20 MB'],
  ['drops provider data', rewriting((text) => text.replace('providerData', 'x')), 'every field'],
  [
    'ignores the case of ids',
    (sound) => ({
      commitMessage: (id, message) => sound.commitMessage(id.toLowerCase(), message),
      recall: (id, options) => sound.recall(id.toLowerCase(), options),
    }),
    'keeps conversations apart',
  ],
  ['ignores maxChars', (sound) => ({ recall: (id) => sound.recall(id) }), 'within maxChars'],
  [
    'sorts by time',
    (sound) => ({
      recall: async (...args) =>
        (await sound.recall(...args)).sort((a, b) => a.createdAt - b.createdAt),
    }),
    'in the order of committing',
  ],
  ['forgets steps', () => ({ saveStep: async () => {} }), "folds a dead run's steps"],
  ['forgets traces', () => ({ updateMessageTrace: async () => {} }), 'replaces a trace'],
  ['does not lock', () => ({ lock: async () => async () => {} }), 'one run at a time'],
  [
    'claims a pause in two steps',
    (sound) => ({
      async claimPause(id, pauseId) {
        const isOpen = (await sound.loadPause(id))?.id === pauseId;
        await sound.claimPause(id, pauseId);
        return isOpen;
      },
    }),
    'exactly one',
  ],
  [
    'lists the oldest first',
    (sound) => ({ listConversations: async () => (await sound.listConversations()).reverse() }),
    'lists conversations',
  ],
  ['only says that it deletes', () => ({ deleteConversation: async () => true }), 'deletes one'],
])('a store that %s fails the contract', async (_, change, rule) => {
  expect(await brokenRules(altered(change))).toContainEqual(expect.stringContaining(rule));
});

test('a store that hands out its own objects fails the contract', async () => {
  const create = altered(() => {
    const messages = [];
    return {
      commitMessage: async (_, one) => void messages.push(one),
      recall: async () => messages,
    };
  });
  expect(await brokenRules(create)).toContainEqual(expect.stringContaining('copies messages'));
});

test('a method may be missing only if the store says so', async () => {
  const create = altered(() => ({ lock: undefined }));
  expect(await brokenRules(create)).toContainEqual(expect.stringContaining("omits: ['lock']"));
  expect(await brokenRules(create, { omits: ['lock'] })).toEqual([]);
});

test('outside a test runner the entry loads, and the contract says what it needs', () => {
  const script = `try { require('toolwright/testing').describeMemoryContract('x', () => {}) }
    catch (error) { console.log(error.message) }`;
  const output = execFileSync(process.execPath, ['--import', 'tsx', '-e', script]);
  expect(String(output)).toContain('Call it in a test file');
});
