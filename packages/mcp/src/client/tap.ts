import type { Client, RequestOptions, Result, Transport } from '@modelcontextprotocol/client';
import { remember } from '../../../core/src';

/** Sees one request at the transport, for the two things that `Client` has no option for. */
export interface Tap {
  /** Replaces the result before the client checks it. */
  onResult?(result: Result): Result;
  /** The response stream ended with no answer. The client itself would wait for its time-out. */
  onBroken?(): void;
}

type Unanswered = Map<unknown, Tap>;

const unansweredOn = new WeakMap<Transport, Unanswered>();
const tapsByMarker = new WeakMap<object, Tap>();

/** Taps the request that `send` makes with the options it is given. Other traffic is untouched. */
export async function tapped<T>(
  { transport }: Client,
  tap: Tap,
  send: (options: RequestOptions) => Promise<T>,
): Promise<T> {
  const unanswered = transport && remember(unansweredOn, transport, () => install(transport));
  // The client hands this callback to the transport as it is, so it can mark a request as ours.
  const marker = () => {};
  tapsByMarker.set(marker, tap);
  try {
    return await send({ onresumptiontoken: marker });
  } finally {
    for (const [id, other] of unanswered ?? []) if (other === tap) unanswered?.delete(id);
  }
}

function install(transport: Transport): Unanswered {
  const unanswered: Unanswered = new Map();
  const { send, onmessage } = transport;

  transport.send = (message, options) => {
    const tap = options?.onresumptiontoken && tapsByMarker.get(options.onresumptiontoken);
    if (!tap || !('id' in message)) return send.call(transport, message, options);
    unanswered.set(message.id, tap);
    const onRequestStreamEnd = () => unanswered.get(message.id)?.onBroken?.();
    return send.call(transport, message, { ...options, onRequestStreamEnd });
  };

  transport.onmessage = (message, extra) => {
    if ('method' in message) return onmessage?.(message, extra);
    const tap = unanswered.get(message.id);
    unanswered.delete(message.id);
    if (!tap?.onResult || !('result' in message)) return onmessage?.(message, extra);
    return onmessage?.({ ...message, result: tap.onResult(message.result) }, extra);
  };
  return unanswered;
}
