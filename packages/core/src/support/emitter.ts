import { EventEmitter } from 'eventemitter3';
import type { Logger } from './logger';
import { attempt } from './maybe-async';
import { remember } from './objects';

type EventMap<Events> = Record<keyof Events, unknown[]>;

/** The listening side of an emitter. A listener that fails is logged and stops nothing. */
export interface Listenable<Events extends EventMap<Events>> {
  on<Name extends keyof Events>(name: Name, listener: (...args: Events[Name]) => unknown): this;
  once<Name extends keyof Events>(name: Name, listener: (...args: Events[Name]) => unknown): this;
  off<Name extends keyof Events>(name: Name, listener: (...args: Events[Name]) => unknown): this;
}

export class SafeEmitter<Events extends EventMap<Events>> implements Listenable<Events> {
  readonly #emitter = new EventEmitter();
  readonly #guarded = new WeakMap<object, (...args: unknown[]) => void>();
  /** False until the first listener, so that the call path can skip building its events. */
  hasListened = false;

  constructor(private readonly logger: Logger) {}

  on<Name extends keyof Events>(name: Name, listener: (...args: Events[Name]) => unknown): this {
    this.#emitter.on(name as string, this.#guard(listener));
    return this;
  }

  once<Name extends keyof Events>(name: Name, listener: (...args: Events[Name]) => unknown): this {
    this.#emitter.once(name as string, this.#guard(listener));
    return this;
  }

  off<Name extends keyof Events>(name: Name, listener: (...args: Events[Name]) => unknown): this {
    const guarded = this.#guarded.get(listener);
    if (guarded) this.#emitter.off(name as string, guarded);
    return this;
  }

  isHeard(name: keyof Events): boolean {
    return this.#emitter.listenerCount(name as string) > 0;
  }

  emit<Name extends keyof Events>(name: Name, ...args: Events[Name]): boolean {
    return this.#emitter.emit(name as string, ...args);
  }

  #guard<Args extends unknown[]>(listener: (...args: Args) => unknown) {
    this.hasListened = true;
    const report = (error: unknown) => this.logger.error('An event listener failed.', error);
    return remember(this.#guarded, listener, () => (...args) => {
      void attempt(() => listener(...(args as Args)), report);
    });
  }
}
