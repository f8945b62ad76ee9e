import { defineTool, RequireApproval, ToolRegistry } from 'toolwright';
import { Brain, Chain, ChatLLM, DCChains, ParallelChains, SeqChains } from 'toolwright/agent';
import { resultsOf } from '../desk';

const METHODS = [
  'lock',
  'recall',
  'commitMessage',
  'saveStep',
  'updateMessageTrace',
  'savePause',
  'loadPause',
  'claimPause',
];

export const resultText = ({ serial, isLarge }) =>
  `done ${serial}.${isLarge ? ` ${serial}`.repeat(2500) : ''}`;

/** Only a reviewer ever gives `euros`, and the model is told of it before the result. */
export function storedText({ serial, isLarge, euros }) {
  const edit = JSON.stringify({ serial, isLarge, euros });
  const notice = euros ? `A reviewer changed the arguments of this call to ${edit}.\n\n` : '';
  return notice + resultText({ serial, isLarge });
}

const tool = (name, interceptors, more = {}) =>
  defineTool({
    name,
    description: name,
    params: { type: 'object', properties: { euros: { type: 'number', minimum: 1 } } },
    interceptors,
    mergeContext: true,
    run(args, { deps: app }) {
      if (!app.isDead) app.ran.push({ name, ...args });
      return resultText(args);
    },
    ...more,
  });

/** An external tool has no `run`, so it counts as run when its answer is taken. */
const noteAnswer = {
  async intercept({ arguments: args, context: { deps: app } }, next) {
    const result = await next();
    if (result.ok && !app.isDead) app.ran.push({ name: 'ask', ...args });
    return result;
  },
};
const tools = new ToolRegistry().register([
  tool('look', []),
  tool('pay', [RequireApproval()]),
  tool('ask', [noteAnswer], { external: true, run: undefined, returns: { type: 'string' } }),
]);

function arrange(shape, model) {
  const options = (name) => ({ name, llm: new ChatLLM({ model }), tools });
  const chain = (name) => new Chain(options(name));
  const group = (Kind, name, ...chains) => new Kind({ name, chains });
  const planner = (team) => new DCChains({ ...options('planner'), chains: [team] });
  return {
    chain: () => chain('a'),
    sequence: () => group(SeqChains, 'all', chain('a'), chain('b')),
    parallel: () => group(ParallelChains, 'all', chain('a'), chain('b')),
    planner: () => planner(chain('team')),
    nested: () =>
      planner(
        group(SeqChains, 'team', group(ParallelChains, 'both', chain('a'), chain('b')), chain('c')),
      ),
  }[shape]();
}

/**
 * An application for the length of one action. Once it has crashed, its tools and its store do
 * nothing more, and its lock passes on as a dead holder's does.
 */
export class App {
  ran = [];
  /** The text of each record whose write took effect. */
  saved = new Set();
  badRequests = [];
  isDead = false;
  hasMetFault = false;
  wasOutrun = false;
  #operations = 0;
  #controller = new AbortController();

  constructor(store, { shape, maxRecallChars }, action, nextSerial) {
    const replies = [...action.replies];
    const generate = async (request) => this.#reply(request, replies.shift(), nextSerial);
    const memory = Object.fromEntries(
      METHODS.map((method) => [method, (...args) => this.#operate(store, method, args, action)]),
    );
    this.brain = new Brain({ memory, maxRecallChars, chain: arrange(shape, { generate }) });
    this.options = { deps: this, signal: this.#controller.signal };
  }

  #reply({ messages, tools: offered }, reply, nextSerial) {
    try {
      resultsOf(messages);
    } catch (error) {
      this.badRequests.push(error.message);
    }
    if (reply === 'fail') throw new Error('The model is down.');
    if (!reply) return { text: 'An answer.' };
    const hasTeam = offered.some(({ name }) => name === 'team');
    const toolCalls = reply.map(({ name, id, isLarge }) =>
      name === 'team' && hasTeam
        ? { id, name, arguments: { task: 'Go.' } }
        : {
            id,
            name: name === 'team' ? 'pay' : name,
            arguments: { serial: nextSerial(), isLarge },
          },
    );
    return { toolCalls };
  }

  async #operate(store, method, args, { fault, isOutrun }) {
    const kind = this.#operations++ === fault?.at ? fault.kind : undefined;
    if (kind) this.hasMetFault = true;
    if (kind === 'abort') this.#controller.abort();
    if (kind === 'crash before') this.isDead = true;
    if (this.isDead || kind === 'error') throw new Error('The store did not get it.');

    if (method === 'claimPause' && isOutrun) this.wasOutrun = await store.claimPause(...args);
    const value = await store[method](...args);
    if (method === 'saveStep') this.saved.add(args[2].content);
    if (kind === 'crash after') this.isDead = true;
    if (!this.isDead && kind !== 'lost reply') return value;
    if (method === 'lock') await value();
    throw new Error('The reply was lost.');
  }
}
