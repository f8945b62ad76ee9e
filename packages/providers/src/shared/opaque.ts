import { type AssistantMessage, isRecord } from '../../../core/src';
import { textOf } from '../../../kit/src';
import { Digest } from './digest';

const VERSION = 1;

const digest = (value: unknown) => new Digest().add(value).hex(16);

/** Seals a reply's opaque data, so that only the API, host and model that made it get it back. */
export class OpaqueData<Data> {
  readonly #origin: string;

  constructor(
    private readonly provider: string,
    origin: { api: string; model: string; baseURL?: string | undefined },
  ) {
    const { api, model, baseURL = '' } = origin;
    this.#origin = digest([api, model, URL.canParse(baseURL) ? new URL(baseURL).hostname : '']);
  }

  seal(data: Data, text: string, callCount: number): unknown {
    const { provider } = this;
    return {
      provider,
      version: VERSION,
      origin: this.#origin,
      of: digest([text, callCount]),
      data,
    };
  }

  /** Nothing, if the data is another's or the message has been edited since. */
  open({ providerData: stored, content, toolCalls = [] }: AssistantMessage): Data | undefined {
    const isOurs =
      isRecord(stored) &&
      stored.provider === this.provider &&
      stored.version === VERSION &&
      stored.origin === this.#origin &&
      stored.of === digest([textOf(content), toolCalls.length]);
    return isOurs ? (stored.data as Data) : undefined;
  }
}
