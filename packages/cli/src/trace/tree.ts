import {
  argumentsText,
  callsOf,
  isPlaceholder,
  kwargOf,
  metaOf,
  spansInOrder,
  traceIndexOf,
} from '../../../agent/src';
import {
  getOwn,
  imagesOf,
  mendName,
  type Message,
  type MessageToolCall,
  REASON_FIELD,
  remember,
  textOf,
  type ToolMessage,
} from '../../../core/src';
import type { CallNode, NodeState, TraceNode } from '../reports';

type Span = ReturnType<typeof spansInOrder>[number]['span'];

interface Branch<Node extends TraceNode = TraceNode> {
  node: Node;
  children: Branch[];
}

const SPAN_STATES: Record<string, NodeState> = {
  succeeded: 'succeeded',
  failed: 'failed',
  aborted: 'interrupted',
  paused: 'paused',
};

/** By error code. Any other is a failure. */
const CALL_STATES: Record<string, NodeState> = {
  aborted: 'interrupted',
  interrupted: 'interrupted',
  denied: 'denied',
};

/** A tool may fail with these codes too, so they count only for a call that a pause holds. */
const HELD_STATES: Record<string, NodeState> = { approval_required: 'pending', paused: 'paused' };

/** A trace's spans, calls and remarks, parents before children and otherwise in time order. */
export function treeOf(records: readonly Message[]): TraceNode[] {
  const roots: Branch[] = [];
  const path: SpanBranch[] = [];
  for (const { span, depth } of spansInOrder(traceIndexOf(records))) {
    const branch = (path[depth] = new SpanBranch(span));
    const parent = path[depth - 1];
    if (parent) parent.adopt(branch);
    else roots.push(branch);
  }
  return flatten(roots);
}

class SpanBranch implements Branch {
  readonly node: Extract<TraceNode, { kind: 'span' }>;
  readonly children: Branch[];
  /** The calls that have no sub-chain under them yet, by tool, the latest first. */
  readonly #vacant = new Map<string, Branch[]>();

  constructor({ meta, exchanges, startedAt, messages, chars }: Span) {
    const steps = exchanges.flatMap(({ records }) => stepsOf(records));
    // A run that was resumed ended as its last records say.
    const latest = exchanges.at(-1)?.records[0];
    this.node = {
      kind: 'span',
      depth: 0,
      spanId: meta.span_id,
      name: meta.chain_name,
      state: getOwn(SPAN_STATES, (latest ? metaOf(latest) : meta).state) ?? 'unknown',
      start: startedAt,
      end: steps.reduce((end, step) => Math.max(end, step.end), startedAt),
      records: messages,
      chars,
    };
    this.children = steps.map((node) => ({ node, children: [] }));
    for (const child of this.children.toReversed()) {
      if (child.node.kind === 'call') remember(this.#vacant, child.node.name, () => []).push(child);
    }
  }

  /** A sub-chain goes under the call that it answered, where its name and its time tell which. */
  adopt(child: SpanBranch): void {
    const { name, start } = child.node;
    const calls = this.#vacant.get(mendName(name)) ?? [];
    while ((calls.at(-1)?.node.end ?? Infinity) < start) calls.pop();
    const call = (calls.at(-1)?.node.start ?? Infinity) <= start ? calls.pop() : undefined;
    (call ?? this).children.push(child);
  }
}

function stepsOf([asked, ...rest]: Message[]): TraceNode[] {
  if (asked === undefined) return [];
  const results = new Map<string, ToolMessage>();
  for (const record of rest) if (record.role === 'tool') results.set(record.toolCallId, record);

  const calls = callsOf(asked).map((call) => callNode(asked, call, results.get(call.id)));
  const [text, at] = [textOf(asked.content), asked.createdAt];
  return text ? [{ kind: 'text', depth: 0, text, start: at, end: at }, ...calls] : calls;
}

function callNode(
  asked: Message,
  call: MessageToolCall,
  result: ToolMessage | undefined,
): CallNode {
  const node: CallNode = {
    kind: 'call',
    depth: 0,
    callId: call.id,
    name: call.name,
    state: 'interrupted',
    start: asked.createdAt,
    end: Math.max(asked.createdAt, result?.createdAt ?? 0),
    arguments: argumentsText(call),
  };
  if (result === undefined) return node;
  const errorCode = kwargOf(result, 'errorCode');
  const images = imagesOf(result.content);
  return {
    ...node,
    state:
      getOwn(isPlaceholder(result) ? HELD_STATES : CALL_STATES, errorCode ?? '') ??
      (result.isError ? 'failed' : 'succeeded'),
    reason: kwargOf(result, 'reason') ?? reasonIn(node.arguments),
    errorCode,
    result: textOf(result.content),
    fullText: kwargOf(result, 'fullText'),
    images: images.length > 0 ? images : undefined,
  };
}

/** A call that died with its process has its reason only among its arguments. */
function reasonIn(args: string): string | undefined {
  try {
    const reason: unknown = args.includes(REASON_FIELD) && JSON.parse(args)[REASON_FIELD];
    return typeof reason === 'string' ? reason : undefined;
  } catch {
    return undefined;
  }
}

function flatten(roots: Branch[]): TraceNode[] {
  const nodes: TraceNode[] = [];
  const stack = roots.toReversed();
  for (let top = stack.pop(); top; top = stack.pop()) {
    nodes.push(top.node);
    for (const child of top.children.toSorted((a, b) => a.node.start - b.node.start).reverse()) {
      child.node.depth = top.node.depth + 1;
      stack.push(child);
    }
  }
  return nodes;
}
