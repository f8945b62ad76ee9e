import type { LoadedTool } from '../types/tool';
import { ToolContext } from './context';
import type { ToolCall } from './interceptor';
import type { Invocation } from './invocation';

/** A call as its hooks see it. */
export class HookCall implements ToolCall {
  readonly tool: LoadedTool;
  readonly callId: string | undefined;
  readonly arguments: unknown;
  readonly reason: string | undefined;
  readonly context: ToolContext;
  readonly approved: boolean;
  readonly canAskApproval: boolean;
  readonly #invocation: Invocation;

  constructor(invocation: Invocation, args: unknown, context: ToolContext) {
    this.tool = invocation.tool;
    this.callId = invocation.callId;
    this.arguments = args;
    this.reason = invocation.reason;
    this.context = context;
    this.approved = invocation.isApproved;
    this.canAskApproval = invocation.options.canAskApproval ?? true;
    this.#invocation = invocation;
  }

  get hasYielded(): boolean {
    return this.#invocation.lastYield !== undefined;
  }

  validated(value: unknown): HookCall {
    const invocation = this.#invocation;
    if (value === this.arguments && this.approved === invocation.isApproved) return this;
    // Copying is slow, and needed only if a hook other than the built-in one may have added fields.
    if (invocation.tool.hooks.prepare.length > 1) return this.with({ arguments: value });
    return new HookCall(invocation, value, this.context);
  }

  /** The call that inner hooks get. Fields of a hook's own travel with it. */
  with(changes: Partial<ToolCall>): HookCall {
    const invocation = this.#invocation;
    const { approved, canAskApproval, hasYielded, ...fields } = { ...this, ...changes };
    const hasNewReason = fields.reason !== invocation.reason;
    invocation.reason = fields.reason;
    invocation.maxResultChars = fields.maxResultChars ?? invocation.maxResultChars;
    let context = this.#adopt(fields.context);
    if (hasNewReason) context = context.derive();
    return Object.assign(new HookCall(invocation, undefined, context), fields, { context });
  }

  /** A spread copy of a context has lost its signal and its neural, which inner hooks rely on. */
  #adopt(given: ToolContext): ToolContext {
    if (ToolContext.serves(given, this.#invocation)) return given;
    const own = Object.getOwnPropertyNames(given).map((key) => [key, Reflect.get(given, key)]);
    const { signal, neural, ...changes } = Object.fromEntries(own) as Partial<ToolContext>;
    const isBuilt = Object.getPrototypeOf(given) === ToolContext.prototype;
    const context = this.context.derive(isBuilt && given.canAbort ? given.signal : signal, changes);
    return neural ? Object.defineProperty(context, 'neural', { value: neural }) : context;
  }
}
