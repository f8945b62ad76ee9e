import { type Content, type Message, userMessage } from '../../../core/src';
import { traceOf } from '../trace/record';
import { Runnable } from './runnable';

export function checkChains<Deps>(owner: string, chains: readonly Runnable<Deps>[]) {
  if (
    Array.isArray(chains) &&
    chains.length > 0 &&
    chains.every((one) => one instanceof Runnable)
  ) {
    return [...chains] as Runnable<Deps>[];
  }
  throw new TypeError(`${owner}: chains must be a list of one or more chains or containers.`);
}

/** A user message that holds the same trace object as `parent`. `key` keeps its id over a pause. */
export function childInput(parent: Message, content: Content, key: string): Message {
  const input = userMessage(content);
  input.id = `msg_${key}`;
  input.intermediateTrace = traceOf(parent) ?? input.intermediateTrace;
  if (parent.additionalKwargs) input.additionalKwargs = { ...parent.additionalKwargs };
  return input;
}
