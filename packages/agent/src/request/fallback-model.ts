import {
  messageOf,
  type Model,
  type ModelReply,
  type ModelRequest,
  preview,
  warnOfUnknownOptions,
} from '../../../core/src';
import { toError } from '../run/result';
import { checkReply } from './check-reply';

/** When a `fallbackModel` moves on. */
export interface FallbackOptions {
  /** Whether this failure of `model` is a reason to try the next. By default, every one is. */
  when?: (
    error: Error & { status?: number; code?: unknown },
    model: Model,
  ) => boolean | Promise<boolean>;
}

/**
 * A model that asks each of these in turn, until one answers. Every request starts at the first.
 *
 * Each client's own retries come first. An abort is never a reason to move on, nor is a reply whose
 * `finish` is `length` or `refused`. Each move is logged as a warning, and gives a `text_reset`
 * event if text had been streamed. If all fail, the run's `error` is the last one's. The tokens of a
 * failed attempt go to the request's `onFailedUsage`, and so count in a run's usage and budget.
 */
export function fallbackModel(models: readonly Model[], options: FallbackOptions = {}): Model {
  const [first, ...others] = checkModels(models);
  const { when = () => true } = options;
  if (typeof when !== 'function') {
    throw new TypeError(`fallbackModel: when must be a function, but got ${preview(when)}.`);
  }
  warnOfUnknownOptions('fallbackModel', options, ['when']);
  // The request is laid out before it is known who will answer.
  const preferredLayout = models.find((model) => model.preferredLayout)?.preferredLayout;

  return {
    ...(first.provider !== undefined && { provider: first.provider }),
    ...(first.modelId !== undefined && { modelId: first.modelId }),
    ...(preferredLayout && { preferredLayout }),

    async generate(request) {
      const { signal, logger } = request;
      let model = first;
      for (const next of others) {
        try {
          return await attempt(model, request);
        } catch (thrown) {
          signal.throwIfAborted();
          if (!(await when(toError(thrown), model))) throw thrown;
          signal.throwIfAborted();
          logger?.warn(
            `${nameOf(model)} failed, so ${nameOf(next)} is asked: ${messageOf(thrown)}`,
          );
        }
        request.onTextReset?.();
        model = next;
      }
      return attempt(model, request);
    },
  };

  function nameOf(model: Model): string {
    return model.modelId ?? `model ${[first, ...others].indexOf(model) + 1}`;
  }
}

/** A model that has failed may go on streaming, and that must not mix with the next one's text. */
async function attempt(model: Model, request: ModelRequest): Promise<ModelReply> {
  const { onText, onTextReset, onSearch } = request;
  let isOver = false;
  const untilOver = <Args extends unknown[]>(listener: ((...args: Args) => void) | undefined) =>
    listener &&
    ((...args: Args) => {
      if (!isOver) listener(...args);
    });
  try {
    const reply = await model.generate({
      ...request,
      onText: untilOver(onText),
      onTextReset: untilOver(onTextReset),
      onSearch: untilOver(onSearch),
    });
    const { modelId = model.modelId, provider = model.provider } = checkReply(reply);
    return { ...reply, modelId, provider };
  } finally {
    isOver = true;
  }
}

function checkModels(models: readonly Model[]): [Model, ...Model[]] {
  const given: unknown = models;
  if (!Array.isArray(given) || given.length === 0) {
    throw new TypeError(
      `fallbackModel takes a list of models, as in fallbackModel([a, b]), but got ${preview(given)}.`,
    );
  }
  const stray = models.findIndex((model) => typeof model?.generate !== 'function');
  if (stray >= 0) {
    throw new TypeError(
      `fallbackModel: item ${stray + 1} is not a model, which is an object with a generate method.`,
    );
  }
  return models as [Model, ...Model[]];
}
