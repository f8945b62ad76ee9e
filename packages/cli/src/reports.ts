// What `--json` prints and what the page is sent. It imports nothing, as the page shares it.

export interface Picture {
  mediaType: string;
  data: string;
}

export interface ToolSummary {
  name: string;
  description: string;
  version?: string | undefined;
  tags: readonly string[];
  /** Such as `Timeout` or `RequireApproval`, outermost first. */
  guards: string[];
  idempotent: boolean;
  deferred: boolean;
}

/** One finding of `checkTools`, for all the formats that it holds for. */
export interface Finding {
  toolName?: string | undefined;
  formats: string[];
  severity: 'error' | 'warning';
  code: string;
  path: string;
  message: string;
  fix: string;
}

export interface ToolDetail extends ToolSummary {
  parameters: object;
  /** By format, as it stands in a request that offers all the tools. */
  schemas: Record<string, { loose: unknown; strict: unknown }>;
  findings: Finding[];
  prompts: { family: string; position: string | null; text: string }[];
}

export interface ToolList {
  tools: (ToolSummary & { severity: Finding['severity'] | undefined })[];
  /** About the request as a whole. */
  findings: Finding[];
}

export interface Issue {
  path: string;
  expected: string;
  received: string;
}

export interface CallReport {
  ok: boolean;
  resultForLlm: string;
  fullText?: string | undefined;
  images?: Picture[] | undefined;
  error?: { code: string; message: string; issues?: Issue[] | undefined } | undefined;
  repairs?: { kind: string; path: string }[] | undefined;
  /** Of a call that waits for approval: what it would run with. */
  arguments?: unknown;
}

export type CallEvent = { progress: CallReport } | { result: CallReport };

export interface ConversationRow {
  id: string;
  updatedAt: number;
  /** How many calls wait for approval. */
  pending: number;
}

export type NodeState =
  'succeeded' | 'failed' | 'interrupted' | 'pending' | 'paused' | 'denied' | 'unknown';

interface BaseNode {
  /** A node's parent is the nearest one before it that is less deep. */
  depth: number;
  start: number;
  end: number;
}

export interface SpanNode extends BaseNode {
  kind: 'span';
  spanId: string;
  name: string;
  state: NodeState;
  records: number;
  chars: number;
}

export interface CallNode extends BaseNode {
  kind: 'call';
  callId: string;
  name: string;
  state: NodeState;
  /** As the model wrote them. */
  arguments: string;
  reason?: string | undefined;
  errorCode?: string | undefined;
  result?: string | undefined;
  /** The whole result, if the model was given less. */
  fullText?: string | undefined;
  images?: Picture[] | undefined;
}

/** What the model said beside its calls. */
export interface TextNode extends BaseNode {
  kind: 'text';
  text: string;
}

export type TraceNode = SpanNode | CallNode | TextNode;

export interface View {
  mode: 'tail' | 'span' | 'all';
  chars: number;
  spanIds: string[];
}

export interface Turn {
  messageId: string;
  input: string;
  answer?: string | undefined;
  state: NodeState;
  start: number;
  end: number;
  records: number;
  chars: number;
  view: View;
  nodes: TraceNode[];
}

export interface Conversation {
  id: string;
  turns: Turn[];
}

export interface ShownMessage {
  role: string;
  text: string;
  images: Picture[];
  calls: { id: string; name: string; arguments: string }[];
  answers?: string | undefined;
  isError: boolean;
  chars: number;
}

export interface ModelView {
  /** The user's message, and then what its trace adds. */
  messages: ShownMessage[];
  /** The characters that the trace adds in each mode, its header included. */
  costs: Record<View['mode'], number>;
}

export interface Session {
  module: string | undefined;
  memory: string | undefined;
  maxTraceChars: number;
}
