import type { ContentPart, FilePart, Message, ModelRequest } from '../../../core/src';
import { fileNote, plainestForm } from '../../../kit/src';

/** Whether a model takes a file that is neither text nor an image. Its type is in lower case. */
export type ReadsFile = (file: FilePart) => boolean;

const hasFile = ({ content }: Message) =>
  typeof content !== 'string' && content.some(({ type }) => type === 'file');

/** Leaves in a request only the files that the model reads, and warns once of each other type. */
export function fileFilter(modelId: string | undefined, reads: ReadsFile) {
  const warned = new Set<string>();

  return ({ messages, logger = console }: ModelRequest): readonly Message[] => {
    const fit = (given: ContentPart): ContentPart => {
      const part = given.type === 'file' ? plainestForm(given) : given;
      if (part.type !== 'file' || (part.data !== '' && reads(part))) return part;
      if (!warned.has(part.mediaType)) {
        warned.add(part.mediaType);
        logger.warn(
          `${modelId} cannot read a file of type ${JSON.stringify(part.mediaType)}, so it got a ` +
            'note in its place. Send its content as UTF-8 text with a type such as text/plain, ' +
            'or use a model that reads it.',
        );
      }
      return fileNote(part);
    };
    return messages.map((message) =>
      hasFile(message)
        ? { ...message, content: (message.content as ContentPart[]).map(fit) }
        : message,
    );
  };
}
