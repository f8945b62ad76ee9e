import {
  type BoundTool,
  cloneJson,
  isWrapped,
  MAX_TIMER_MS,
  type Neural,
  preview,
  requireCount,
  requireKnownOptions,
  type ToolError,
  type ToolSource,
} from '../../../core/src';
import { toolOf } from '../call-tool';
import { Caller } from './caller';
import { valueAt } from './paths';
import { shrink } from './shrink';
import { ValidArguments } from './valid-arguments';

/** The options of `exerciseTool`. */
export interface ExerciseOptions {
  /** How many different arguments to try. 100 by default. */
  runs?: number;
  /** Gives the same arguments again. Random by default. */
  seed?: number;
  /** Each call's `ctx.deps`. */
  deps?: unknown;
  /** Each call's `ctx.neural`, such as a `fakeNeural`. */
  neural?: Neural;
  /** Which tool to exercise, from a class that has several. */
  name?: string;
  /** Valid arguments, as a model would write them. They run first, and lend their fields. */
  examples?: readonly object[];
  /** Says that something thrown is the tool's proper answer, such as "not found". */
  mayThrow?: (thrown: unknown) => boolean;
  /** How long one call may take. 1,000 by default. */
  timeoutMs?: number;
  /** Lets calls that need approval run. Without it they are counted as `stopped`. */
  approved?: boolean;
}

/** What `exerciseTool` tried, when it found no fault. */
export interface ExerciseReport {
  /** Pass it as `seed` to repeat the run. */
  seed: number;
  /** The calls that reached the tool. There are fewer than asked if the schema has few values. */
  runs: number;
  /** The calls that a guard stopped, as for approval. */
  stopped: number;
  /** The optional arguments that no call had, as for want of a valid value. */
  untried: string[];
}

/** The smallest arguments that were found to break a tool. `cause` is what it threw. */
export class ExerciseError extends Error {
  override readonly name = 'ExerciseError';
  /** Pass them to `callTool` to see the failure again. */
  readonly arguments: unknown;
  /** `execution_failed`, `timeout` or `invalid_return`. */
  readonly code: string;

  /** @internal */
  constructor(
    toolName: string,
    args: unknown,
    { code, message, cause }: ToolError,
    readonly seed: number,
  ) {
    super(
      `${toolName} failed with ${code} for the arguments ${preview(args, 2000)}\n` +
        `${message}\nRepeat it with { seed: ${seed} }.`,
      cause === undefined ? undefined : { cause },
    );
    this.arguments = args;
    this.code = code;
  }
}

const OPTIONS = 'runs seed deps neural name examples mayThrow timeoutMs approved'.split(' ');

/** Calls the real tool with valid arguments. It rejects if a call throws, hangs or breaks `returns`. */
export async function exerciseTool(
  source: ToolSource,
  options: ExerciseOptions = {},
): Promise<ExerciseReport> {
  const { runs, seed, timeoutMs, examples } = readOptions(options);
  const tool = toolOf(source, options.name) as BoundTool;
  if (tool.external)
    throw new TypeError(`${tool.name} is external, so it has no code to exercise.`);
  const context = { deps: options.deps, neural: options.neural };
  const valid = new ValidArguments(tool, context, examples);
  await valid.checkExamples();
  const caller = new Caller(tool, { ...context, approved: options.approved }, options.mayThrow);

  const report = { seed, runs: 0, stopped: 0, untried: Object.keys(valid.schema.properties ?? {}) };
  let [simplest, stoppedBy]: [unknown?, ToolError?] = [];
  for await (const args of valid.generate(runs, seed)) {
    simplest ??= args;
    const { fault, stop } = await caller.call(args, timeoutMs);
    if (fault) {
      const smallest = await smallestFailure({ args, fault }, simplest, valid, caller, timeoutMs);
      // A program passes a root that is no object as it is, and so does `callTool`.
      const shown = isWrapped(tool.definition.params)
        ? valueAt(smallest.args, ['input'])
        : smallest.args;
      throw new ExerciseError(tool.name, shown, smallest.fault, seed);
    }
    report[stop ? 'stopped' : 'runs']++;
    stoppedBy ??= stop;
    report.untried = report.untried.filter((name) => valueAt(args, [name]) === undefined);
  }
  if (report.runs === 0) throw stoppedBy ? neverRan(tool, stoppedBy) : noArguments(tool, valid);
  if (report.untried.length > 0) {
    tool.settings.logger.warn(
      `exerciseTool never set ${report.untried.join(', ')} of ${tool.name}. Show a valid value in { examples }.`,
    );
  }
  return report;
}

function readOptions(options: ExerciseOptions) {
  requireKnownOptions('exerciseTool', options, OPTIONS);
  const { runs = 100, timeoutMs = 1000, examples = [] } = options;
  const { seed = Math.floor(Math.random() * 2 ** 31) } = options;
  if (requireCount('runs', runs) === Infinity) throw new RangeError('runs must be finite.');
  if (!Number.isSafeInteger(seed)) {
    throw new RangeError(`seed must be a whole number, but got ${preview(seed)}.`);
  }
  if (!Array.isArray(examples)) throw new TypeError('examples must be a list of arguments.');
  const limit = Math.min(requireCount('timeoutMs', timeoutMs), MAX_TIMER_MS);
  return { runs, seed, examples: cloneJson<unknown[]>(examples), timeoutMs: limit };
}

interface Failure {
  args: unknown;
  fault: ToolError;
}

async function smallestFailure(
  first: Failure,
  simplest: unknown,
  valid: ValidArguments,
  caller: Caller,
  timeoutMs: number,
): Promise<Failure> {
  // Waiting out every hang would outlast the test, so only the last is given its full time.
  const isHang = first.fault.code === 'timeout';
  const limit = isHang ? Math.ceil(timeoutMs / 20) : timeoutMs;
  let { fault } = first;
  const args = await shrink(first.args, simplest, async (candidate) => {
    if ((await valid.issuesOf(candidate)).length > 0) return false;
    const again = (await caller.call(candidate, limit)).fault;
    if (again?.code !== fault.code) return false;
    fault = again;
    return true;
  });
  if (!isHang || args === first.args) return { args, fault };
  const confirmed = (await caller.call(args, timeoutMs)).fault;
  return confirmed ? { args, fault: confirmed } : first;
}

function neverRan({ name }: BoundTool, { code, message }: ToolError): Error {
  const remedies: Record<string, string> = {
    approval_required: ' If its services are stand-ins, pass { approved: true }.',
    forbidden: ' Pass { deps } that its access rules allow.',
  };
  const why = code === 'forbidden' ? 'The caller is not allowed.' : message;
  return new Error(
    `exerciseTool could not run ${name}: every call ended as ${code}. ${why}${remedies[code] ?? ''}`,
  );
}

function noArguments({ name }: BoundTool, { refusal }: ValidArguments): Error {
  return new Error(
    `exerciseTool could not make valid arguments for ${name}: ` +
      `${refusal ?? 'its schema seems to admit none'}. Show it some in { examples }.`,
  );
}
