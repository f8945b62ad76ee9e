import { deepEqual, equal, match, ok } from 'node:assert/strict';
import { resultsOf } from '../desk';
import { storedText } from './app';

export const WAITING = ['approval_required', 'result_required'];

export const serialsOf = (pending) => pending.map((call) => call.arguments.serial).sort();

/** By serial: how the store says that each call of a tool ended, and in which turn it was made. */
export function callsIn(messages) {
  const found = new Map();
  for (const { id: turnId, intermediateTrace } of messages) {
    const records = intermediateTrace?.records ?? [];
    resultsOf(records);
    for (const { id, arguments: args } of records.flatMap(({ toolCalls = [] }) => toolCalls)) {
      const { content, additionalKwargs } = records.find(({ toolCallId }) => toolCallId === id);
      if (args.serial)
        found.set(args.serial, { turnId, content, code: additionalKwargs.__error_code });
    }
  }
  return found;
}

/** What an onlooker knows of one conversation. Each call has a serial, which no other shares. */
export class Ledger {
  /** The serial that each id was shown with. */
  shown = new Map();
  #ran = new Set();
  /** Calls that must never run now. */
  #closed = new Set();
  /** By serial, the results that must stay. */
  #kept = new Map();

  show(pending) {
    for (const { callId, arguments: args } of pending) {
      equal(
        this.shown.get(callId) ?? args.serial,
        args.serial,
        `${callId} was shown for two calls.`,
      );
      ok(!this.#closed.has(args.serial), `Call ${args.serial} was closed, and is pending again.`);
      ok(!this.#ran.has(args.serial), `Call ${args.serial} has run, and is pending again.`);
      this.shown.set(callId, args.serial);
    }
  }

  close(pending) {
    for (const serial of serialsOf(pending)) this.#closed.add(serial);
  }

  noteRuns(app, decisions, wasInterrupted) {
    const approved = Object.keys(decisions).filter((id) => decisions[id].approved);
    for (const call of app.ran) {
      const { name, serial } = call;
      ok(!this.#ran.has(serial), `Call ${serial} ran twice.`);
      ok(!this.#closed.has(serial), `Call ${serial} ran after it was closed.`);
      const decision = decisions[approved.find((id) => this.shown.get(id) === serial)];
      ok(name === 'look' || decision, `Call ${serial} ran unapproved.`);
      equal(call.euros, decision?.arguments?.euros, `Call ${serial} did not run as decided.`);
      this.#ran.add(serial);
      const text = storedText(call);
      if (!wasInterrupted || app.saved.has(text)) this.#kept.set(serial, text);
    }
  }

  checkStore(calls) {
    for (const [serial, text] of this.#kept) {
      ok(calls.get(serial)?.content === text, `The result of call ${serial} is lost.`);
    }
    for (const serial of this.#ran) {
      match(
        calls.get(serial)?.content ?? 'gone',
        /^done|unknown/m,
        `Call ${serial} reads as not run.`,
      );
    }
    for (const [serial, { code }] of calls) if (code === 'denied') this.#closed.add(serial);
  }

  /** What the trace of the turn shows as waiting can be decided, wherever a crash came. */
  checkWaiting(calls, turnId, pending) {
    const waiting = [...calls].filter(
      ([serial, call]) =>
        call.turnId === turnId && WAITING.includes(call.code) && !this.#closed.has(serial),
    );
    deepEqual(serialsOf(pending), waiting.map(([serial]) => serial).sort(), 'A pause was lost.');
  }
}
