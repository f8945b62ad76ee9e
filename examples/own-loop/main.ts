import OpenAI from 'openai';
import { ask } from './loop';

const { OPENAI_API_KEY, OPENAI_BASE_URL, OPENAI_MODEL = 'gpt-5.5' } = process.env;

if (OPENAI_API_KEY || OPENAI_BASE_URL) {
  const client = new OpenAI({ apiKey: OPENAI_API_KEY || 'none' });
  const question = process.argv[2] ?? 'Do you have a kettle and a toaster?';
  void ask(client, OPENAI_MODEL, question).then(console.log);
} else {
  console.error('Set OPENAI_API_KEY, or OPENAI_BASE_URL and OPENAI_MODEL for a local server.');
  process.exitCode = 1;
}
