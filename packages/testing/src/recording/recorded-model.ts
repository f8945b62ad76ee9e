import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { types } from 'node:util';
import { type Model, type ModelReply, preview, requireKnownOptions } from '../../../core/src';
import { differences } from './difference';
import {
  type Exchange,
  isSame,
  readRecording,
  type RecordedRequest,
  sharedStart,
  writeRecording,
} from './format';
import { Mask } from './mask';

/** The options of `recordedModel`. */
export interface RecordedModelOptions {
  /** The model to record if there is no file yet. While there is one, it is never asked. */
  model?: Model | undefined;
  /** More text of a request that should neither count nor be stored, such as today's date. */
  ignore?: readonly RegExp[] | undefined;
}

const RECORD_AGAIN =
  'If the change is meant, delete the file and run with a model to record again.';
const INCOMPLETE =
  'The model failed while this was recorded. Delete the file and run with a model to record again.';

/** Records `model` if the file is absent, and otherwise replays the file. */
export function recordedModel(
  file: string | { readonly href: string },
  options: RecordedModelOptions = {},
): Model {
  requireKnownOptions('recordedModel', options, ['model', 'ignore']);
  const { model, ignore = [] } = options;
  if (!Array.isArray(ignore) || !ignore.every(types.isRegExp)) {
    throw new TypeError('recordedModel: ignore must be a list of regular expressions.');
  }
  if (typeof file !== 'string' && typeof file?.href !== 'string') {
    throw new TypeError(`recordedModel needs a path or a file URL, but got ${preview(file)}.`);
  }
  const path = typeof file === 'string' ? resolve(file) : fileURLToPath(file.href);
  const everywhere = ignore.map((one) => new RegExp(one, `${one.flags.replace(/[gy]/g, '')}g`));
  if (existsSync(path)) return replaying(path, everywhere);
  if (typeof model?.generate === 'function') return recording(path, everywhere, model);
  throw new Error(`There is no recording at ${path}. Pass { model } once, to make it.`);
}

function recording(file: string, ignore: RegExp[], model: Model): Model {
  const { provider, modelId, preferredLayout } = model;
  const traits = { provider, modelId, preferredLayout } as Omit<Model, 'generate'>;
  // In the order of the requests, which unlike that of the replies is the same each time.
  const slots: (Exchange | undefined)[] = [];
  let unanswered: RecordedRequest[] = [];
  let written: string | undefined;
  function save() {
    const exchanges = slots.filter((slot) => slot !== undefined);
    const incomplete = unanswered.length > 0 || undefined;
    written = writeRecording(file, { model: traits, exchanges, incomplete }, written);
  }
  return {
    ...traits,
    async generate(request) {
      const mask = new Mask(request, ignore);
      const at = slots.push(undefined) - 1;
      let reply: ModelReply;
      try {
        reply = await model.generate(request);
      } catch (error) {
        // The error is not stored, as it may quote a key.
        unanswered.push(mask.request);
        if (written !== undefined) save();
        throw error;
      }
      unanswered = unanswered.filter((one) => !isSame(one, mask.request));
      slots[at] = { request: mask.request, reply: mask.record(reply) };
      save();
      return reply;
    },
  };
}

function replaying(file: string, ignore: RegExp[]): Model {
  const { model, exchanges, incomplete } = readRecording(file);
  const unused = new Set(exchanges);
  let asked = 0;
  return {
    ...model,
    async generate(request) {
      request.signal?.throwIfAborted();
      asked++;
      const mask = new Mask(request, ignore);
      // Parallel chains may ask in another order than they did.
      const match = [...unused].find((one) => differences(one.request, mask.request).length === 0);
      if (!match) throw mismatch(file, asked, mask.request, [...unused], incomplete);
      unused.delete(match);
      const reply = mask.replay(match.reply);
      if (reply.text) request.onText?.(reply.text);
      return reply;
    },
  };
}

function mismatch(
  file: string,
  asked: number,
  now: RecordedRequest,
  unused: Exchange[],
  incomplete = false,
): Error {
  const nearness = ({ request }: Exchange) => sharedStart(request.messages, now.messages);
  const [nearest] = unused.sort((a, b) => nearness(b) - nearness(a));
  const lines = nearest
    ? [`Request ${asked} differs from the one in ${file}.`, ...differences(nearest.request, now)]
    : [`Request ${asked} has no reply in ${file}, which has been played to its end.`];
  return new Error([...lines, incomplete ? INCOMPLETE : RECORD_AGAIN].join('\n'));
}
