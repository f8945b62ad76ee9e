import {
  type BoundTool,
  type CallContext,
  canonicalJson,
  cloneJson,
  getOwn,
  isRecord,
  jsonTypeOf,
  keysOfPointer,
  preview,
  REASON_FIELD,
  rehearseCall,
  remember,
  type ToolIssue,
} from '../../../core/src';
import { valuesFor } from './from-schema';
import { type Path, replaced, valueAt } from './paths';
import { COMMON_VALUES } from './samples';
import { fastCheck, inTurns } from './values';

/** The share of the runs that edge values may take, so that some are left for random ones. */
const EDGE_SHARE = 0.8;
const DRAWS_PER_RUN = 5;
const MAX_MENDS = 50;

/** Makes arguments from a tool's schema, and lets only those through that its validator takes. */
export class ValidArguments {
  /** What the validator last refused, for when it takes nothing. */
  refusal: string | undefined;
  /** For each place: the values still worth trying there, those that have worked first. */
  readonly #spares = new Map<string, unknown[]>();

  constructor(
    private readonly tool: BoundTool,
    private readonly context: CallContext,
    private readonly examples: readonly unknown[],
  ) {}

  /** Up to `runs` different ones: the examples, then edge values, then random ones. */
  async *generate(runs: number, seed: number): AsyncGenerator<unknown> {
    const seen = new Set<string>();
    const drafted = new Set<string>();
    const values = valuesFor(this.schema, seed);
    const edges = values
      ? [...values.edges.slice(0, runs / 4), ...inTurns([values.edges, values.loneEdges], Infinity)]
      : [];
    const numRuns = runs * DRAWS_PER_RUN;
    const stages: [drafts: () => readonly unknown[], until: number][] = [
      [() => this.examples, runs],
      [() => edges, Math.ceil(runs * EDGE_SHARE)],
      [
        () => (values ? fastCheck().sample(values.random, { seed, numRuns, examples: [] }) : []),
        runs,
      ],
      [() => edges, runs],
    ];
    for (const [drafts, until] of stages) {
      for (const draft of seen.size < until ? drafts() : []) {
        if (seen.size >= until) break;
        if (!isNew(drafted, draft)) continue;
        const args = await this.#mend(draft);
        if (args !== undefined && isNew(seen, args)) yield args;
      }
    }
  }

  /** What a model is shown, less the call's reason. */
  get schema() {
    const { advertised, paramsJsonSchema } = this.tool;
    if (getOwn(paramsJsonSchema.properties, REASON_FIELD)) return advertised.parameters;
    const { [REASON_FIELD]: _, ...properties } = advertised.parameters.properties ?? {};
    return { ...advertised.parameters, properties };
  }

  async issuesOf(args: unknown): Promise<ToolIssue[]> {
    try {
      return (await rehearseCall(this.tool, cloneJson(args), this.context)).issues;
    } catch {
      // A validator or a hook that throws is a finding, which the call itself will report.
      return [];
    }
  }

  /** A validator may hold rules that its schema does not state. Each refused part is replaced. */
  async #mend(draft: unknown): Promise<unknown> {
    let args = draft;
    for (let mends = 0; args !== undefined && mends < MAX_MENDS; mends++) {
      const [issue] = await this.issuesOf(args);
      if (issue === undefined) return args;
      this.refusal = `${issue.path || 'the arguments'} must be ${issue.expected}`;
      args = await this.#withoutIssue(args, issue);
    }
    return undefined;
  }

  async #withoutIssue(args: unknown, { path: pointer, expected }: ToolIssue): Promise<unknown> {
    const path = keysOfPointer(pointer.replaceAll('%', '%25'));
    const refused = valueAt(args, path);
    if (path.length === 0 || refused === undefined) return undefined;
    const cures = async (value: unknown) =>
      (await this.issuesOf(replaced(args, path, value))).every(
        (issue) => !`${issue.path}/`.startsWith(`${pointer}/`),
      );
    const place = `${pointer.replace(/\/\d+/g, '/0')} ${jsonTypeOf(refused)}`;
    const spares = remember(this.#spares, place, () => this.#sparesFor(path, refused, expected));
    for (const [at, spare] of spares.entries()) {
      if (!(await cures(spare))) continue;
      spares.unshift(...spares.splice(at, 1));
      return replaced(args, path, spare);
    }
    // None will do here, so the search is not made again for every draft.
    spares.length = Math.min(spares.length, this.examples.length + 1);
    return (await cures(undefined)) ? replaced(args, path, undefined) : undefined;
  }

  #sparesFor(path: Path, refused: unknown, expected: string): unknown[] {
    const inFirstItem = path.map((key) => key.replace(/^\d+$/, '0'));
    const given = this.examples.map((one) => valueAt(one, path) ?? valueAt(one, inFirstItem));
    // Another type would pass only by repair, unless the schema names none.
    const common = COMMON_VALUES.filter((value) => jsonTypeOf(value) === jsonTypeOf(refused));
    const texts = typeof refused === 'string' ? textsLike(refused, expected) : [];
    return [...given.filter((value) => value !== undefined), ...common, ...texts];
  }

  async checkExamples(): Promise<void> {
    for (const [at, example] of this.examples.entries()) {
      const [issue] = await this.issuesOf(example);
      if (isRecord(example) && issue === undefined) continue;
      const problem = issue ? `${issue.path || 'it'} must be ${issue.expected}` : preview(example);
      throw new TypeError(
        `exerciseTool: examples[${at}] is not valid for ${this.tool.name}: ${problem}.`,
      );
    }
  }
}

/** Texts of a length that the schema allows, and the words of the refusal, which may name one. */
function textsLike(refused: string, expected: string): string[] {
  const { length } = [...refused];
  const words = expected.split(/[\s"'()]+/).filter(Boolean);
  return [...['a', 'A', '1'].map((one) => one.repeat(length)), ...new Set(words)];
}

function isNew(seen: Set<string>, value: unknown): boolean {
  return seen.size < seen.add(canonicalJson(value)).size;
}
