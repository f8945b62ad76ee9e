// A process that does one job on a store: `child <job> <place> <options>`, the last two as JSON.
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { userMessage } from 'toolwright';
import { Brain, ParallelChains, SeqChains } from 'toolwright/agent';
import { scriptedModel } from 'toolwright/testing';
import { approve, call, calls, delegatingBrain, desk, deskChain } from './desk';
import { openStore } from './open';

const [job, ...json] = process.argv.slice(2);
const [place, options] = json.map((text) => JSON.parse(text));
const { memory, close } = openStore(place, { max: 2 });
const { conversationId = 'c', journal } = options;

/** Written before the next line runs, so it is there after a kill. */
const note = (line) => appendFileSync(journal, `${line}\n`);

async function waitForParent(message) {
  process.send(message);
  await once(process, 'message');
}

/** Two containers deep, with a chain before the pause and another beside it. */
function nestedBrain({ first = [], beside = [], gated = [] }) {
  const chain = (name, replies) => deskChain(name, scriptedModel(replies), note);
  const chains = [chain('beside', beside), chain('gated', gated)];
  const both = new ParallelChains({ name: 'both', chains });
  const all = new SeqChains({ name: 'all', chains: [chain('first', first), both] });
  return new Brain({ memory, chain: all });
}

const JOBS = {
  async write({ name, count }) {
    await waitForParent('ready');
    for (let n = 0; n < count; n++) {
      const message = { ...userMessage(name.repeat(n * 997)), id: `${name}${n}` };
      await Promise.all(
        ['shared', `many ${n % 10}`].map((id) => memory.commitMessage(id, message)),
      );
    }
  },

  async turns({ name, count }) {
    await waitForParent('ready');
    for (let n = 0; n < count; n++) {
      const reply = ({ messages }) =>
        `seen ${messages.filter((one) => one.role === 'user').length}`;
      const { brain } = desk(memory, [calls(call('look_up', `${name}${n}`)), reply]);
      await brain.run(`${name}${n}`, { conversationId });
    }
  },

  async pause() {
    const brain = nestedBrain({
      first: [calls(call('look_up', 'A')), 'found'],
      beside: [calls(call('look_up', 'B')), 'found too'],
      gated: [calls(call('look_up', 'C'), call('refund', 'C'))],
    });
    return (await brain.run('Refund C', { conversationId })).state;
  },

  async resume({ diesInTool }) {
    const brain = nestedBrain({ gated: ['refunded'] });
    if (diesInTool) {
      const { saveStep } = memory;
      memory.saveStep = async (id, messageId, record) => {
        if (record.content === 'refund C done') process.kill(process.pid, 'SIGKILL');
        await saveStep.call(memory, id, messageId, record);
      };
    } else await waitForParent('ready');
    return brain.resume({ conversationId, decisions: approve('refund_C') }).then(
      ({ state }) => state,
      ({ code }) => code,
    );
  },

  /** Waits in its first tool, with the conversation held. */
  async hold() {
    const replies = [calls(call('look_up', 'A')), calls(call('look_up', 'B')), 'too late'];
    const { brain, ran } = desk(memory, replies, () => waitForParent('holding'));
    const { state, error } = await brain.run('slow', { conversationId });
    return { state, code: error?.code, ran };
  },

  dieInSubChain() {
    const die = () => process.kill(process.pid, 'SIGKILL');
    return delegatingBrain(memory, die).run('Go.', { conversationId });
  },

  /** The second reply's call is too large for the disk that the parent has arranged. */
  async fill({ size }) {
    const replies = [calls(call('look_up', 'A')), calls(call('look_up', 'B'.repeat(size), 'big'))];
    const { brain, ran } = desk(memory, replies);
    const { state, error } = await brain.run('fill', { conversationId });
    return { state, code: error?.code, ran };
  },

  /**
   * Turns without end, until the timer that operation number `killAt` sets. A `delayMs` below zero
   * kills before that operation instead.
   */
  async crash({ killAt, delayMs, size }) {
    const die = () => process.kill(process.pid, 'SIGKILL');
    let operations = 0;
    const tick = () => {
      if (operations++ !== killAt) return;
      if (delayMs < 0) die();
      else setTimeout(die, delayMs);
    };
    for (const method of ['lock', 'recall', 'commitMessage', 'saveStep', 'updateMessageTrace']) {
      const original = memory[method].bind(memory);
      memory[method] = async (...args) => {
        tick();
        const value = await original(...args);
        if (method === 'saveStep' && args[2].role === 'tool') note(`saved ${args[2].toolCallId}`);
        return value;
      };
    }
    for (let turn = 0; ; turn++) {
      const [a, b, c] = ['a', 'b', 'c'].map((letter) => `${options.round}.${turn}${letter}`);
      const ask = (order) => call('look_up', order, order);
      const { brain } = desk(
        memory,
        [calls(ask(a), ask(b)), calls(ask(c)), `answer ${c}`],
        (what) => {
          const [, order] = what.split(' ');
          note(`started ${order}`);
          tick();
          return `${order} ${'🙂'.repeat(size)}`;
        },
      );
      const { state, error } = await brain.run('Go on', { conversationId });
      if (state !== 'succeeded') throw error;
      note(`answered ${c}`);
    }
  },
};

void JOBS[job](options).then(async (value) => {
  await close();
  process.send({ value }, () => process.disconnect());
});
