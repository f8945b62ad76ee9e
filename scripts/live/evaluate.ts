// Scores the local model on a sample of the Berkeley Function Calling Leaderboard, with and without
// the call's reason. Usage: npm run bench:live -- [--cases 30] [--seed 1]
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { OpenAI } from 'openai';
import { type JsonSchema, ToolRegistry } from 'toolwright';
import { ChatLLM, type Model } from 'toolwright/agent';
import { importTool } from 'toolwright/kit';
import { openaiChat } from 'toolwright/openai';
import { evaluateTools } from 'toolwright/testing';
import { TINY_MODEL } from '../../examples/shared/local-model';

interface Question {
  id: string;
  question: string;
  tools: { name: string; description: string; parameters: JsonSchema }[];
  calls: { name: string; arguments: Record<string, unknown>; valid: boolean }[];
}

const { TOOLWRIGHT_LOCAL_URL: baseURL, TOOLWRIGHT_LOCAL_MODEL: name } = process.env;

/** Questions with a choice of tools and one right call. A larger sample holds a smaller one. */
function sample(size: number, seed: string): Question[] {
  const rank = ({ id }: Question) => createHash('sha256').update(`${seed}:${id}`).digest('hex');
  const file = resolve(process.env.TOOLWRIGHT_CORPUS ?? '../shared/corpus', 'bfcl.jsonl');
  const lines = readFileSync(file, 'utf8').trim().split('\n');
  const pool = lines
    .map((line) => JSON.parse(line) as Question)
    .filter(({ tools, calls }) => tools.length > 1 && calls.length === 1 && calls[0]?.valid);
  if (!Number.isInteger(size) || size < 1 || size > pool.length) {
    throw new Error(`--cases must be a whole number from 1 to ${pool.length}.`);
  }
  console.log(`${name}: ${size} of ${pool.length} questions, seed ${seed}`);
  return pool.sort((a, b) => (rank(a) < rank(b) ? -1 : 1)).slice(0, size);
}

function connect(): Model {
  if (!baseURL || !name) throw new Error('This needs a server. Run `npm run bench:live`.');
  const client = new OpenAI({ baseURL, apiKey: 'none', maxRetries: 0 });
  const settings = { max_tokens: 128, parallel_tool_calls: false };
  const model = openaiChat({ client, model: name, server: 'llama.cpp', settings });
  if (name !== TINY_MODEL) return model;
  return {
    ...model,
    generate: (request) => model.generate({ ...request, toolChoice: 'required' }),
  };
}

/** Each question has its own tools, so each is an evaluation of one case. */
async function ask(
  model: Model,
  { question, tools: offered, calls }: Question,
  thinkAugment: boolean,
) {
  const loaded = offered.map(({ name, description, parameters: params }) =>
    importTool({ source: 'BFCL', name, description, params, run() {} }),
  );
  const tools = new ToolRegistry({ thinkAugment }).register(loaded);
  // Importing mends a name that has dots.
  const call = calls[0]!;
  const wanted = loaded[offered.findIndex(({ name }) => name === call.name)]!;
  let gaveReason = false;
  const generate: Model['generate'] = async (request) => {
    const reply = await model.generate(request);
    gaveReason = JSON.stringify(reply.toolCalls ?? []).includes('toolcall_reason');
    return reply;
  };
  const { results, usage } = await evaluateTools({
    llm: new ChatLLM({ model: { ...model, generate } }),
    tools,
    cases: [{ input: question, expect: { name: wanted.name, arguments: call.arguments } }],
  });
  const result = results[0]!;
  const choseRight = result.calls[0]?.name === wanted.name;
  return { verdict: result.verdict, choseRight, gaveReason, ...usage };
}

type Answer = Awaited<ReturnType<typeof ask>>;

function summarise(answers: Answer[]) {
  const sum = (of: (answer: Answer) => number | boolean) =>
    answers.reduce((total, answer) => total + Number(of(answer)), 0);
  const verdicts = [...new Set(['right', ...answers.map(({ verdict }) => verdict)])];
  return {
    ...Object.fromEntries(verdicts.map((one) => [one, sum(({ verdict }) => verdict === one)])),
    'right tool': sum((answer) => answer.choseRight),
    'gave a reason': sum((answer) => answer.gaveReason),
    'tokens in': Math.round(sum((answer) => answer.inputTokens) / answers.length),
    'tokens out': Math.round(sum((answer) => answer.outputTokens) / answers.length),
  };
}

async function main() {
  const { values } = parseArgs({
    options: { cases: { type: 'string', default: '30' }, seed: { type: 'string', default: '1' } },
  });
  const model = connect();
  const questions = sample(Number(values.cases), values.seed);
  const plain: Answer[] = [];
  const reasoned: Answer[] = [];
  for (const question of questions) {
    const without = await ask(model, question, false);
    const withReason = await ask(model, question, true);
    plain.push(without);
    reasoned.push(withReason);
    console.log(`${question.id}: ${without.verdict}; with the reason, ${withReason.verdict}`);
  }
  console.table({ 'without the reason': summarise(plain), 'with it': summarise(reasoned) });
  const byChance = questions.reduce((total, { tools }) => total + 1 / tools.length, 0);
  console.log(`A blind choice would take the right tool ${byChance.toFixed(1)} times.`);
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
