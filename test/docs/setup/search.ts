import { withoutProviders } from '../../../packages/providers/test/support/environment';
import { startServer } from '../../../packages/providers/test/support/server';

const TOPICS = [/money|reimburse/i, /parcel/i];

/** A stand-in for OpenAI's embeddings, with one number for each topic. */
const embeddingsApi = {
  rules: {
    'the path': (_, url) => url === '/embeddings',
    'texts, none empty': ({ input }) => input.length > 0 && input.every(Boolean),
    "the client's own encoding": (body) => body.encoding_format === 'base64',
  },
  reply: ({ body }) => ({
    data: body.input.map((text, index) => {
      const { buffer } = Float32Array.from(TOPICS, (topic) => +topic.test(text));
      return { object: 'embedding', index, embedding: Buffer.from(buffer).toString('base64') };
    }),
  }),
};

export default async function setup() {
  const { url, close } = await startServer(embeddingsApi);
  return { env: { ...withoutProviders(), OPENAI_API_KEY: 'test', OPENAI_BASE_URL: url }, close };
}
