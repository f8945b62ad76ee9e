import type { Message, ModelRequest } from '../../../core/src';

/**
 * A request whose list of messages is made on first read, so that a step itself costs the same
 * however long the history is.
 */
export class LazyRequest implements ModelRequest {
  // An own property, so that spreading a request works. One getter serves all requests: a closure
  // for each would keep every list alive until a full collection.
  static readonly #MESSAGES: PropertyDescriptor = {
    enumerable: true,
    get(this: LazyRequest) {
      if (typeof this.#messages === 'function') this.#messages = this.#messages();
      return this.#messages;
    },
  };

  declare readonly messages: readonly Message[];
  readonly tools: ModelRequest['tools'];
  readonly signal: AbortSignal;
  readonly stop: ModelRequest['stop'];
  readonly onText: ModelRequest['onText'];
  #messages: Message[] | (() => Message[]);

  constructor(messages: () => Message[], rest: Omit<ModelRequest, 'messages'>) {
    this.#messages = messages;
    this.tools = rest.tools;
    this.signal = rest.signal;
    this.stop = rest.stop;
    this.onText = rest.onText;
    Object.defineProperty(this, 'messages', LazyRequest.#MESSAGES);
  }
}
