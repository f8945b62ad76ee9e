import { OpenAI } from 'openai';
import { localModel, TINY_MODEL } from '../../examples/shared/local-model';

const { TOOLWRIGHT_LOCAL_URL: baseURL, TOOLWRIGHT_LOCAL_MODEL: name } = process.env;
if (!baseURL) throw new Error('These tests need a server. Run them with `npm run test:live`.');

export const modelName = name;
export const isTiny = name === TINY_MODEL;

/** The live model through OpenAI's client, with each request body that it has been sent. */
export function connect(settings?) {
  const sent = [];
  const client = new OpenAI({
    baseURL,
    apiKey: 'none',
    maxRetries: 0,
    fetch(url, init) {
      sent.push(JSON.parse(init.body));
      return fetch(url, init);
    },
  });
  return { client, sent, model: localModel(client, name, settings) };
}

/** Calls one of llama.cpp's own endpoints. */
export async function askServer(path, body) {
  const init = { method: 'POST', body: JSON.stringify(body) };
  const response = await fetch(baseURL.replace(/v1$/, path), init);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** The text that the chat template makes of a request, which is all that the model reads. */
export const promptOf = async (body) => (await askServer('apply-template', body)).prompt;

/** A pattern for these texts, in this order, with anything between. */
export const inSequence = (...texts) =>
  new RegExp(texts.map((text) => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')).join('[^]*'));

/** A `prepareStep` that has the model call these tools in turn, and then answer. */
export function inOrder(...names: string[]) {
  return ({ number }) => {
    const name = names[number - 1];
    return { toolChoice: name ? { name } : 'none' };
  };
}
