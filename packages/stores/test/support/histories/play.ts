import { deepEqual, equal, ok } from 'node:assert/strict';
import fc from 'fast-check';
import { userMessage } from 'toolwright';
import { App, resultText } from './app';
import { history } from './history';
import { callsIn, Ledger, serialsOf, WAITING } from './ledger';

const CALM = { replies: [] };

/** Plays random histories, each in a conversation of its own, and counts what they met. */
export async function playHistories(openStore, { seconds = Infinity, ...options }) {
  const end = Date.now() + seconds * 1000;
  let hasFailed = false;
  const totals = {
    histories: 0,
    faults: 0,
    approvedRuns: 0,
    editedRuns: 0,
    answers: 0,
    refusedDecisions: 0,
    keptPauses: 0,
  };
  const property = fc.asyncProperty(history, async (one) => {
    // Once one has failed, the rest are attempts to shrink it.
    if (Date.now() > end && !hasFailed) return;
    const conversationId = `history ${totals.histories++}`;
    const game = new Game(openStore, one, conversationId, totals);
    try {
      for (const action of [...one.actions, { type: 'turn', ...CALM }]) await game.play(action);
    } catch (error) {
      hasFailed = true;
      throw error;
    }
    await openStore().deleteConversation(conversationId);
  });
  await fc.assert(property, options);
  return totals;
}

class Game {
  #ledger = new Ledger();
  #serial = 0;
  #inputs = [];
  #pending = [];
  #lastDecisions = {};
  /** The message of the last turn that got as far as the store. */
  #turnId;

  constructor(openStore, setting, conversationId, totals) {
    Object.assign(this, { openStore, setting, conversationId, totals, store: openStore() });
  }

  async play(wanted) {
    const hasNothingToDecide = wanted.type === 'decide' && this.#pending.length === 0;
    const action = hasNothingToDecide ? { ...wanted, type: 'turn', isOutrun: false } : wanted;
    const { conversationId, totals } = this;
    const [ledger, before] = [this.#ledger, this.#pending];
    const app = this.#start(action);
    const options = { conversationId, ...app.options };
    const input = action.type === 'turn' ? this.#inputFor(action) : undefined;
    const decisions = input ? {} : (this.#lastDecisions = this.#decisionsFor(action));
    const ending = await send(app.brain, input, options, decisions, action).catch((thrown) => ({
      thrown,
    }));

    deepEqual(app.badRequests, []);
    if (app.wasOutrun) ledger.close(before);
    const saved = [...app.saved].join();
    ledger.close(before.filter(({ callId }) => saved.includes(`<${callId}>`)));
    ledger.noteRuns(app, decisions, app.isDead || options.signal.aborted);
    if (app.isDead) this.store = this.openStore();
    else ledger.show(ending.pending ?? []);

    const messages = await this.store.recall(conversationId);
    const calls = callsIn(messages);
    const pending = (this.#pending = await this.#start(CALM).brain.pending(conversationId));
    if (input) this.#noteTurn(input, messages, before, app);
    // A claim that was lost cannot be told from one that was won, if the brain never hears which.
    if (app.wasOutrun && app.hasMetFault) return this.play({ type: 'turn', ...CALM });
    ledger.checkStore(calls);
    ledger.show(pending);
    ledger.checkWaiting(calls, this.#turnId, pending);
    if (!input && !app.wasOutrun) this.#checkResume({ app, before, decisions, ending, calls });
    if (!app.hasMetFault) checkCalmEnding(action, ending, pending);

    totals.faults += Number(app.hasMetFault);
    totals.approvedRuns += app.ran.filter(({ name }) => name === 'pay').length;
    totals.editedRuns += app.ran.filter(({ euros }) => euros).length;
    totals.answers += app.ran.filter(({ name }) => name === 'ask').length;
    totals.refusedDecisions += Number(ending.thrown?.name === 'ResumeError');
  }

  #start(action) {
    return new App(this.store, this.setting, action, () => ++this.#serial);
  }

  #inputFor({ again }) {
    const known = again === undefined ? undefined : this.#inputs.at(-1 - again);
    return known ?? `Question ${++this.#serial}`;
  }

  #decisionsFor({ type, verdicts, which }) {
    if (type === 'repeat') return this.#lastDecisions;
    const shown = [...this.#ledger.shown.keys()];
    if (type === 'approve old')
      return { [shown[which % shown.length] ?? 'c1']: { approved: true } };
    const all = this.#pending.map((call, at) => [
      call.callId,
      decisionOn(call, verdicts[at % verdicts.length]),
    ]);
    return Object.fromEntries(all.filter(([, decision]) => decision));
  }

  #noteTurn(input, messages, before, app) {
    const isNew = typeof input === 'string';
    const stored = messages.find((one) => (isNew ? one.content === input : one.id === input.id));
    if (stored && isNew) this.#inputs.push({ ...userMessage(input), id: stored.id });
    // A message that is sent again leaves no mark of its own, so a fault may leave it either way.
    const isUnchanged =
      before.length > 0 && `${serialsOf(this.#pending)}` === `${serialsOf(before)}`;
    if (isNew ? !stored : app.hasMetFault && isUnchanged) return;
    this.#ledger.close(before);
    this.#turnId = stored.id;
  }

  #checkResume({ app, before, decisions, ending, calls }) {
    const decided = before.filter(({ callId }) => callId in decisions);
    const isStale = before.length === 0 || decided.length < Object.keys(decisions).length;
    if (isStale || decided.some((call) => !fits(decisions[call.callId], call))) {
      ok(ending.thrown, 'A decision that is invalid, or on a call that does not wait, was taken.');
      deepEqual([app.ran, this.#pending], [[], before]);
      return;
    }
    const approved = decided.filter(({ callId }) => decisions[callId].approved);
    const mayHaveStarted = app.isDead || app.options.signal.aborted || app.ran.length > 0;
    const hasStarted =
      mayHaveStarted &&
      serialsOf(before).some((serial) => !['denied', ...WAITING].includes(calls.get(serial).code));
    if (!hasStarted && approved.length === decided.length) {
      deepEqual(this.#pending, before, 'A pause was lost before any of its calls had started.');
      this.totals.keptPauses += Number(app.hasMetFault);
    }
    if (app.hasMetFault) return;
    equal(ending.thrown, undefined);
    const paid = app.ran.filter(({ name }) => name !== 'look').map(({ serial }) => serial);
    deepEqual(paid.sort(), serialsOf(approved), 'An approved call did not run.');
  }
}

function decisionOn({ callId, kind, arguments: args }, verdict) {
  if (verdict === undefined) return undefined;
  if (verdict === 'no') return { approved: false, message: `<${callId}>` };
  if (kind) return { approved: true, result: verdict === 'invalid' ? {} : resultText(args) };
  const euros = { edit: 5, invalid: 0 }[verdict];
  return { approved: true, arguments: euros === undefined ? undefined : { ...args, euros } };
}

function fits({ approved, result, arguments: edit }, { kind }) {
  return !approved || (kind ? typeof result === 'string' : edit?.euros !== 0);
}

async function send(brain, input, options, decisions, { isStreamed }) {
  const resuming = { ...options, decisions };
  if (!isStreamed) return input ? brain.run(input, options) : brain.resume(resuming);
  const stream = input ? brain.stream(input, options) : brain.resumeStream(resuming);
  const asked = [];
  for await (const { type, callId } of stream) if (type === 'approval_required') asked.push(callId);
  return { ...stream.result, asked };
}

function checkCalmEnding({ type, replies }, { thrown, state, error, asked, pending = [] }, stored) {
  if (thrown) return ok(type !== 'turn' && thrown.name === 'ResumeError', thrown);
  // A resume also reports a parallel chain that an earlier fault had failed.
  const causes = type === 'turn' ? /model is down/ : /model is down|reply was lost|did not get it/;
  const mayFail = state === 'failed' && causes.test(error.message);
  ok(state === 'succeeded' || state === 'paused' || mayFail, error ?? state);
  if (type === 'turn' && replies.length === 0) equal(state, 'succeeded');
  deepEqual(pending, stored);
  if (asked) deepEqual(asked.sort(), pending.map(({ callId }) => callId).sort());
}
