import type { ContentPart, Message, ModelRequest } from '../../../core/src';
import { imagesOf } from '../../../kit/src';
import { textPart } from '../shared/turns';
import type { Quirks } from './servers';

const NOTE = textPart('[An image was left out, as this model reads only text.]');

/** Gives a request's messages, with a note for each image if the model is known to refuse one. */
export function imageFilter(model: string, { textOnlyModels }: Quirks) {
  const readsImages = !textOnlyModels?.test(model);
  let hasWarned = false;

  return ({ messages, logger = console }: ModelRequest): readonly Message[] => {
    if (readsImages) return messages;
    return messages.map((message) => {
      if (imagesOf(message.content).length === 0) return message;
      if (!hasWarned) logger.warn(`${model} reads no images, so it got a note in place of each.`);
      hasWarned = true;
      const parts = message.content as ContentPart[];
      return { ...message, content: parts.map((part) => (part.type === 'image' ? NOTE : part)) };
    });
  };
}
