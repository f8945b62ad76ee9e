// What `--json` prints and what the page is sent. It imports nothing, as the page shares it.

export interface Attachment {
  type: 'image' | 'file';
  mediaType: string;
  /** In base64. */
  data: string;
  name?: string | undefined;
}

export interface Usage {
  inputTokens: number;
  outputTokens: number;
  cachedInputTokens?: number | undefined;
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
  external: boolean;
  endsRun: boolean;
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
  /** The schema of its result. */
  returns?: object | undefined;
  /** By format, as it stands in a request that offers all the tools. */
  schemas: Record<string, { loose: unknown; strict: unknown }>;
  findings: Finding[];
}

/** What a tool's `formatToPrompt` gives one family of model. */
export interface PromptReport {
  family: string;
  position: string | null;
  text: string;
  attachments: Attachment[];
  error?: string | undefined;
}

/** An error that was left unhandled. */
export interface Problem {
  /** From 1 up. */
  number: number;
  message: string;
  stack: string;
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
  /** The declared fields of a typed result. */
  data?: unknown;
  images?: Attachment[] | undefined;
  files?: Attachment[] | undefined;
  error?: { code: string; message: string; issues?: Issue[] | undefined } | undefined;
  repairs?: { kind: string; path: string }[] | undefined;
  /** Of a call that waits for approval: what it would run with. */
  arguments?: unknown;
}

export type CallEvent = { progress: CallReport } | { result: CallReport };

export interface ConversationRow {
  id: string;
  updatedAt: number;
  /** How many calls wait for a decision. */
  pending: number;
  /** That of its last turn, unless it is damaged or has none. */
  state?: NodeState | undefined;
}

/** The ids of the conversations whose messages hold a search's words, and of those with a failed turn. */
export interface Found {
  query: string;
  mentions: string[];
  failed: string[];
}

export type NodeState =
  | 'succeeded'
  | 'failed'
  | 'interrupted'
  | 'pending'
  | 'awaited'
  | 'paused'
  | 'running'
  | 'denied'
  | 'unknown';

interface BaseNode {
  /** A node's parent is the nearest one before it that is less deep. */
  depth: number;
  /** Among the turn's requests: the one that was answered with it, or a chain's last. */
  request?: number | undefined;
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
  /** Why it failed, with the error's code, if the store has that. */
  cause?: string | undefined;
  /** Of its own model calls. */
  usage?: Usage | undefined;
}

export interface CallNode extends BaseNode {
  kind: 'call';
  callId: string;
  name: string;
  state: NodeState;
  /** As the model wrote them. */
  arguments: string;
  /** The arguments that a reviewer put in their place. */
  editedArguments?: string | undefined;
  /** Those that a person decided on, after defaults and `prepare` hooks, if they differ. */
  shownArguments?: string | undefined;
  decidedBy?: string | undefined;
  /** It is answered from outside, and no tool runs. */
  isExternal?: true | undefined;
  reason?: string | undefined;
  errorCode?: string | undefined;
  result?: string | undefined;
  /** The whole result, if the model was given less. */
  fullText?: string | undefined;
  attachments?: Attachment[] | undefined;
}

/** What the model said beside its calls, or what it was told of an answer that was not valid. */
export interface TextNode extends BaseNode {
  kind: 'text' | 'correction';
  text: string;
}

export type TraceNode = SpanNode | CallNode | TextNode;

export interface View {
  mode: 'tail' | 'span' | 'all';
  chars: number;
  spanIds: string[];
}

/** One model call. */
export interface RequestRow {
  spanId: string;
  chain: string;
  start: number;
  end: number;
  model?: string | undefined;
  family: string;
  layout: Layout;
  maxTraceChars: number;
  maxContextChars?: number | undefined;
  tools: number;
  messages: number;
  chars: number;
  usage?: Usage | undefined;
  hasNoReply?: true | undefined;
  /** What `maxContextChars` did to it, if anything. */
  reductions?: Reduction[] | undefined;
}

/** An old text left out, the head and tail of a new one, or the note for what was folded. */
export type Reduction = 'stub' | 'shortened' | 'fold';

export type Layout = 'in-place' | 'append-only';

/** `cause`, `code`, `chain`, `usage` and `requests` are only as the store has them. */
export interface Turn {
  messageId: string;
  input: string;
  attachments?: Attachment[] | undefined;
  answer?: string | undefined;
  /** The typed answer of a chain with `output`, or of an `@EndsRun` tool. */
  value?: unknown;
  state: NodeState;
  cause?: string | undefined;
  code?: string | undefined;
  /** The chain in which it ended. */
  chain?: string | undefined;
  usage?: Usage | undefined;
  requests: RequestRow[];
  start: number;
  end: number;
  records: number;
  chars: number;
  view: View;
  nodes: TraceNode[];
}

export interface Conversation {
  id: string;
  /** Names this reading of it. */
  reading: number;
  turns: Turn[];
}

export interface ShownMessage {
  role: string;
  text: string;
  attachments: Attachment[];
  calls: { id: string; name: string; arguments: string }[];
  answers?: string | undefined;
  isError: boolean;
  chars: number;
  /** A prompt's position. */
  position?: string | undefined;
  /** The size of the stored message, if that is not what was sent. */
  storedChars?: number | undefined;
  reduced?: Reduction | undefined;
  /** Whose text this is, if it is not the one that was sent. */
  textIs?: 'stored' | 'missing' | undefined;
  /** It stands for this many messages of old history. */
  unlisted?: number | undefined;
}

export interface SentRequest {
  messages: ShownMessage[];
  /** Earlier messages, and the chain's own exchanges, that the request did not hold. */
  leftOut: ShownMessage[];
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
