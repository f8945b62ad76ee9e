import { onAbort } from '../support/abort';
import { channel } from '../support/channel';
import { kindOf } from '../support/kinds';

export type Values = Iterator<unknown, unknown> | AsyncIterator<unknown, unknown>;

interface Observable {
  subscribe(observer: {
    next(value: unknown): void;
    error(error: unknown): void;
    complete(): void;
  }): { unsubscribe(): void };
}

/** The values of a result that has several: a generator, an async iterable or an Observable. */
export function valuesOf(value: unknown): Values | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  const source = value as Partial<AsyncIterable<unknown> & Iterator<unknown> & Observable>;
  const iterate = source[Symbol.asyncIterator];
  if (iterate !== undefined) return iterate.call(source);
  if (source.subscribe !== undefined && isObservable(value)) return observe(value);
  return source.next !== undefined && isGenerator(value) ? value : undefined;
}

export function isGenerator(value: unknown): value is Generator<unknown, unknown> {
  return kindOf(value) === 'Generator';
}

/** Libraries mark one with `Symbol.observable` where that exists, and with its stand-in if not. */
function isObservable(value: object): value is Observable {
  const { observable = '@@observable' } = Symbol as { observable?: symbol };
  return observable in value || '@@observable' in value;
}

function observe(source: Observable): Values {
  return channel(
    undefined,
    (send, signal) =>
      new Promise<void>((complete, error) => {
        const subscription = source.subscribe({ next: (one) => void send(one), error, complete });
        onAbort(signal, () => subscription.unsubscribe());
      }),
  );
}
