import {
  addUsage,
  type ChainFailure,
  kwargOf,
  metaOf,
  noUsage,
  spansInOrder,
  type Think,
  traceIndexOf,
} from '../../../agent/src';
import { getOwn, type Message, remember } from '../../../core/src';
import type { NodeState, SpanNode, TraceNode } from '../reports';
import { causeOf } from './reasons';
import { stepsOf } from './steps';

type Span = ReturnType<typeof spansInOrder>[number]['span'];

type Numbered = Think & { at: number };

/** What a turn's outcome says of one chain. It has a think, a failure or both. */
interface Noted {
  place: Think | ChainFailure;
  thinks: Numbered[];
  failure?: ChainFailure;
}

interface Branch {
  node: TraceNode;
  children: Branch[];
}

const SPAN_STATES: Record<string, NodeState> = {
  succeeded: 'succeeded',
  failed: 'failed',
  aborted: 'interrupted',
  paused: 'paused',
};

/** A trace's spans, calls and remarks, parents before children and otherwise in time order. */
export function treeOf(
  records: readonly Message[],
  thinks: readonly Think[],
  failures: readonly ChainFailure[],
  isRunning: boolean,
): TraceNode[] {
  const noted = new Map<string, Noted>();
  const notesOn = (place: Noted['place']) =>
    remember(noted, place.spanId, (): Noted => ({ place, thinks: [] }));
  thinks.forEach((think, at) => notesOn(think).thinks.push({ ...think, at }));
  for (const failure of failures) notesOn(failure).failure = failure;
  const isAlone = records.length === 0 && noted.size === 1;

  const top: Branch[] = [];
  const branches = new Map<string | undefined, SpanBranch>();
  const path: SpanBranch[] = [];
  for (const { span, depth } of spansInOrder(traceIndexOf(records))) {
    const id = span.meta.span_id;
    const branch = (path[depth] = new SpanBranch(span, noted.get(id), isRunning));
    const first = span.exchanges[0]?.records[0];
    (path[depth - 1]?.under(first && kwargOf(first, 'call')) ?? top).push(branch);
    branches.set(id, branch);
  }
  // A chain that called no tool is known only by the outcome. If it is all of the turn, it needs no row.
  for (const [id, own] of isAlone ? [] : noted) {
    if (branches.has(id)) continue;
    const { callerId, callId } = own.place;
    (branches.get(callerId)?.under(callId) ?? top).push(new SpanBranch(undefined, own, isRunning));
  }
  return flatten(top.sort(byStart));
}

class SpanBranch implements Branch {
  readonly node: SpanNode;
  readonly children: Branch[];
  readonly #calls = new Map<string | undefined, Branch>();

  constructor(span: Span | undefined, noted: Noted | undefined, isRunning: boolean) {
    const { place, thinks = [], failure } = noted ?? {};
    const requests = new Map(thinks.map(({ replyId, at }) => [replyId, at]));
    const steps = (span?.exchanges ?? []).flatMap(({ records }) =>
      stepsOf(records, isRunning).map((step) => ({
        ...step,
        request: requests.get(records[0]?.id),
      })),
    );
    const start = Math.min(
      span?.startedAt ?? Infinity,
      thinks[0]?.start ?? failure?.end ?? Infinity,
    );
    this.node = {
      kind: 'span',
      depth: 0,
      spanId: span?.meta.span_id ?? (place as Noted['place']).spanId,
      name: span?.meta.chain_name ?? (place as Noted['place']).chain,
      state: failure ? 'failed' : stateOf(span, thinks.at(-1), isRunning),
      cause: failure && causeOf(failure),
      request: thinks.at(-1)?.at,
      start,
      end: [...steps, ...thinks].reduce((end, step) => Math.max(end, step.end), start),
      records: span?.messages ?? 0,
      chars: span?.chars ?? 0,
      usage: thinks[0] && thinks.reduce((total, { usage }) => addUsage(total, usage), noUsage()),
    };
    this.children = steps.map((node) => ({ node, children: [] }));
    for (const child of this.children) {
      if (child.node.kind === 'call') this.#calls.set(child.node.callId, child);
    }
  }

  /** Where a sub-chain goes: under the call that it answers, if the store says which that is. */
  under(callId: string | undefined): Branch[] {
    return (this.#calls.get(callId) ?? this).children;
  }
}

function stateOf(span: Span | undefined, last: Think | undefined, isRunning: boolean): NodeState {
  // The records of a chain that ended before a crash, or in a run that goes on, do not say so.
  if (last?.ended === 'succeeded' || last?.ended === 'failed') return last.ended;
  if (isRunning) return 'running';
  // A run that was resumed ended as its last records say.
  const latest = span?.exchanges.at(-1)?.records[0];
  return getOwn(SPAN_STATES, latest ? metaOf(latest).state : (last?.ended ?? '')) ?? 'unknown';
}

const byStart = (a: Branch, b: Branch) => a.node.start - b.node.start;

function flatten(roots: Branch[]): TraceNode[] {
  const nodes: TraceNode[] = [];
  const stack = roots.toReversed();
  for (let top = stack.pop(); top; top = stack.pop()) {
    nodes.push(top.node);
    for (const child of top.children.toSorted(byStart).reverse()) {
      child.node.depth = top.node.depth + 1;
      stack.push(child);
    }
  }
  return nodes;
}
