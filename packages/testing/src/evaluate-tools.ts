import { addUsage, Chain, type LLM, noUsage, type RunInput } from '../../agent/src';
import {
  type BoundTool,
  canonicalJson,
  getOwn,
  isRecord,
  mapLimited,
  messageOf,
  type ModelReply,
  type ModelToolCall,
  preview,
  rehearseCall,
  requireCount,
  requireKnownOptions,
  ToolView,
  type Usage,
} from '../../core/src';

/** An input, and what the model should do with it. */
export interface ToolCase {
  input: RunInput;
  /** The call that the model should make, or `null` for none. Only the arguments listed count. */
  expect: { name: string; arguments?: Record<string, unknown> } | null;
}

/** The options of `evaluateTools`. */
export interface EvaluateOptions<Deps = unknown> {
  /** The model, with the prompts that it has in production. */
  llm: LLM<Deps>;
  /** A registry, or a view of one. A case cannot expect a deferred tool. */
  tools: ToolView<Deps>;
  cases: readonly ToolCase[];
  /** For prompts, access rules and `prepare` hooks. */
  deps?: Deps;
  /** How many cases are asked at once. 1 by default. */
  concurrency?: number;
  signal?: AbortSignal;
}

/** How a case went. It is `right` only if every call of the reply is the expected one. */
export type CaseVerdict =
  | 'right'
  | 'wrong_tool'
  | 'invalid_arguments'
  | 'wrong_arguments'
  | 'no_call'
  | 'unwanted_call'
  | 'cut_off'
  | 'refused'
  | 'unanswered';

/** A case, with what the model did. */
export interface CaseResult extends ToolCase {
  verdict: CaseVerdict;
  /** The model's calls. Valid arguments are JSON after repair, and others as they came. */
  calls: { name: string; arguments: unknown; problem?: string }[];
  text: string;
  /** Why it is `unanswered`. One that was never asked has none. */
  error?: unknown;
}

/** What `evaluateTools` measured. */
export interface ToolEvaluation {
  /** The share of the cases that were right, from 0 to 1. */
  accuracy: number;
  /** Which tool was taken for which, the commonest first. `null` is no tool. */
  confusions: { expected: string | null; got: string | null; count: number }[];
  /** In the order of the cases. */
  results: CaseResult[];
  usage: Usage;
}

/** Some cases got no reply, so the score is not the model's. `cause` is the first error. */
export class EvaluationError extends Error {
  override readonly name = 'EvaluationError';
  /** All that was measured. An `unanswered` case is not right, and can be passed again as a case. */
  readonly evaluation: ToolEvaluation;

  /** @internal */
  constructor(evaluation: ToolEvaluation, abortReason: unknown) {
    const { results } = evaluation;
    const lost = results.filter(({ verdict }) => verdict === 'unanswered');
    const unasked = lost.filter((one) => !('error' in one)).length;
    const at = results.findIndex((one) => 'error' in one);
    const cause = at < 0 ? abortReason : results[at]?.error;
    super(
      `evaluateTools got no reply for ${lost.length} of ${results.length} cases` +
        `${unasked > 0 ? `, ${unasked} of which it did not ask` : ''}. ` +
        `${at < 0 ? 'It was aborted' : `The first error, of cases[${at}]`}: ${messageOf(cause)}\n` +
        `Of the others, ${countRight(results)} were right. This error's evaluation has every result.`,
      { cause },
    );
    this.evaluation = evaluation;
  }
}

const OPTIONS = ['llm', 'tools', 'cases', 'deps', 'concurrency', 'signal'];

/** By then the key is wrong or the quota is spent, and each further case would only add a wait. */
const MAX_ERRORS_IN_A_ROW = 5;

/**
 * Asks the model once for each case, as a chain's first think would, and runs no tool. If a case
 * gets no reply, it asks the others, and then rejects with an `EvaluationError` that has them all.
 */
export async function evaluateTools<Deps = unknown>(
  options: EvaluateOptions<Deps>,
): Promise<ToolEvaluation> {
  requireKnownOptions('evaluateTools', options, OPTIONS);
  const { cases, deps, signal, concurrency = 1 } = options;
  if (!(options.tools instanceof ToolView)) {
    throw new TypeError('evaluateTools: tools must be a ToolRegistry, or a view of one.');
  }
  const tools = await options.tools.allowed(deps as Deps);
  checkCases(cases, tools);

  const usage = noUsage();
  let errorsInARow = 0;
  const evaluate = async (given: ToolCase): Promise<CaseResult> => {
    // The case may be a result of an earlier run.
    const { error: _, ...one } = given as CaseResult;
    const wanted = one.expect && { ...one.expect, name: tools.get(one.expect.name)!.name };
    const blank: CaseResult = {
      ...one,
      expect: wanted,
      verdict: 'unanswered',
      calls: [],
      text: '',
    };
    if (errorsInARow >= MAX_ERRORS_IN_A_ROW || signal?.aborted) return blank;
    let reply: ModelReply;
    try {
      reply = await firstReply(options, one.input, usage);
    } catch (error) {
      errorsInARow++;
      return { ...blank, error: signal?.aborted ? (signal.reason as unknown) : error };
    }
    errorsInARow = 0;
    const calls = await Promise.all((reply.toolCalls ?? []).map((call) => read(call, tools, deps)));
    return { ...blank, verdict: judge(wanted, calls, reply), calls, text: reply.text ?? '' };
  };
  const results = await mapLimited(cases, requireCount('concurrency', concurrency), evaluate);
  const accuracy = countRight(results) / results.length;
  const evaluation = { accuracy, confusions: confusionsOf(results), results, usage };
  if (results.every(({ verdict }) => verdict !== 'unanswered')) return evaluation;
  throw new EvaluationError(evaluation, signal?.reason);
}

const countRight = (results: CaseResult[]) =>
  results.filter(({ verdict }) => verdict === 'right').length;

/** A case that no model could get right would pass for a fault of the descriptions. */
function checkCases(cases: readonly ToolCase[], tools: ToolView<never>): void {
  if (!Array.isArray(cases) || cases.length === 0) {
    throw new TypeError('evaluateTools needs a list of one or more cases.');
  }
  for (const [at, one] of (cases as readonly ToolCase[]).entries()) {
    const where = `evaluateTools: cases[${at}]`;
    if (one?.expect === null) continue;
    if (typeof one?.expect?.name !== 'string' || !isRecord(one.expect.arguments ?? {})) {
      throw new TypeError(`${where} needs expect: { name, arguments? }, or null for no call.`);
    }
    requireKnownOptions(`${where}.expect`, one.expect, ['name', 'arguments']);
    const tool = tools.get(one.expect.name);
    if (!tool?.enabled) {
      throw new Error(`${where} expects ${preview(one.expect.name)}, which is not offered.`);
    }
    if (tool.deferred) {
      throw new Error(
        `${where} expects ${tool.name}, which is deferred, so a first request does not offer it.`,
      );
    }
    warnOfUndeclared(where, tool as BoundTool, Object.keys(one.expect.arguments ?? {}));
  }
}

/** Only a warning, as a `prepare` hook may add a field that the model is not shown. */
function warnOfUndeclared(where: string, tool: BoundTool, names: string[]): void {
  const { properties, additionalProperties, patternProperties } = tool.advertised.parameters;
  if (!properties || additionalProperties || patternProperties) return;
  const unknown = names.filter((name) => !Object.hasOwn(properties, name));
  if (unknown.length === 0) return;
  tool.settings.logger.warn(
    `${where} expects arguments that ${tool.name} does not declare: ${unknown.join(', ')}.`,
  );
}

/** A real chain builds the request. It is handed an empty answer, so it ends with nothing run. */
async function firstReply<Deps>(
  { llm: given, tools, deps, signal }: EvaluateOptions<Deps>,
  input: RunInput,
  spent: Usage,
): Promise<ModelReply> {
  let reply: ModelReply | undefined;
  const ask: LLM['ask'] = async (request, model) => {
    reply = await given.ask(request, model);
    return { ...reply, toolCalls: undefined, finish: 'stop' };
  };
  const llm = new Proxy(Object(given) as LLM, {
    get(target, key) {
      const value: unknown = key === 'ask' ? ask : Reflect.get(target, key);
      return typeof value === 'function' ? (value.bind(target) as unknown) : value;
    },
  });
  const chain = new Chain({
    name: 'evaluateTools',
    llm,
    tools: tools as ToolView,
    maxThinkTimes: 1,
  });
  const { error, state, usage } = await chain.run(input, { deps, signal });
  // The run's, and not the reply's, which leaves out the attempts that failed.
  addUsage(spent, usage);
  if (state === 'succeeded' && reply) return reply;
  throw error ?? new Error(`The run was ${state}.`);
}

type Call = CaseResult['calls'][number];

async function read(call: ModelToolCall, tools: ToolView<never>, deps: unknown): Promise<Call> {
  const tool = tools.get(call.name) as BoundTool | undefined;
  if (!tool) return { name: call.name, arguments: call.arguments };
  const asItCame = { name: tool.name, arguments: call.arguments };
  try {
    const { issues, json } = await rehearseCall(tool, call.arguments ?? {}, { deps });
    const problem = issues
      .map(({ path, expected }) => `${path} must be ${expected}`.trim())
      .join('; ');
    return problem ? { ...asItCame, problem } : { name: tool.name, arguments: json };
  } catch (error) {
    return { ...asItCame, problem: messageOf(error) };
  }
}

/** Every call must be the expected one, or calling all the tools would always be right. */
function judge(wanted: ToolCase['expect'], calls: Call[], { finish }: ModelReply): CaseVerdict {
  if (finish === 'length') return 'cut_off';
  if (finish === 'refused') return 'refused';
  if (wanted === null) return calls.length === 0 ? 'right' : 'unwanted_call';
  if (calls.length === 0) return 'no_call';
  if (calls.some(({ name }) => name !== wanted.name)) return 'wrong_tool';
  if (calls.some(({ problem }) => problem !== undefined)) return 'invalid_arguments';
  const fits = calls.every((call) => holds(call.arguments, wanted.arguments ?? {}));
  return fits ? 'right' : 'wrong_arguments';
}

/** Objects may have more fields than are expected, at any depth. Lists must match item by item. */
function holds(got: unknown, wanted: unknown): boolean {
  if (Array.isArray(wanted)) {
    const isAsLong = Array.isArray(got) && got.length === wanted.length;
    return isAsLong && wanted.every((item, at) => holds(got[at], item));
  }
  if (!isRecord(wanted) || typeof wanted.toJSON === 'function') {
    return canonicalJson(got) === JSON.stringify(wanted);
  }
  return isRecord(got) && Object.keys(wanted).every((key) => holds(getOwn(got, key), wanted[key]));
}

function confusionsOf(results: CaseResult[]): ToolEvaluation['confusions'] {
  const pairs = new Map<string, ToolEvaluation['confusions'][number]>();
  for (const { expect, calls, verdict } of results) {
    if (verdict === 'cut_off' || verdict === 'refused' || verdict === 'unanswered') continue;
    const expected = expect?.name ?? null;
    for (const got of new Set(calls.length > 0 ? calls.map(({ name }) => name) : [null])) {
      if (got === expected) continue;
      const key = JSON.stringify([expected, got]);
      pairs.set(key, { expected, got, count: (pairs.get(key)?.count ?? 0) + 1 });
    }
  }
  return [...pairs.values()].sort((a, b) => b.count - a.count);
}
