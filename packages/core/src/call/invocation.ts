import type { Checking } from '../arguments/check';
import { ArgumentFault, type ArgumentLimits } from '../arguments/limits';
import { isInterrupt, ProtocolError } from '../errors';
import type { LoadedTool } from '../registry/loaded-tool';
import { abandon } from '../support/maybe-async';
import { messageOf, preview, shorten } from '../support/text';
import type { SpanLink } from '../telemetry';
import type { CallContext } from './context';
import { renderValue, UnrenderableValue } from './render-value';
import {
  failure,
  isFinished,
  OUTCOME_UNKNOWN,
  type ToolError,
  type ToolErrorCode,
  type ToolFailure,
  type ToolIssue,
  type ToolRepair,
  type ToolReturn,
  type ToolReturnMeta,
} from './tool-return';

export const DEFAULT_MAX_RESULT_CHARS = 100_000;

/** The state of one call, and the wording of each way that it can end. */
export class Invocation implements Checking {
  repairs: ToolRepair[] | undefined;
  reason: string | undefined;
  maxResultChars = DEFAULT_MAX_RESULT_CHARS;
  /** The latest value of a generator, before and after it was shortened. */
  lastYield: { result: ToolReturn; shown: ToolReturn } | undefined;
  /** The call's own span if it has one, for the calls that it makes. */
  span: SpanLink | undefined;
  /** Whether `run` has been entered. Until then, a cancelled call has had no effect. */
  hasStarted = false;
  /** Under `callSync`, something turned out to be asynchronous. */
  wentAsync = false;

  constructor(
    readonly tool: LoadedTool,
    readonly callId: string | undefined,
    public json: unknown,
    readonly options: CallContext,
    readonly isSync = false,
  ) {
    this.reason = options.reason;
    this.span = options.parentSpan;
  }

  get limits(): ArgumentLimits {
    return this.tool.host.limits;
  }

  get repair(): boolean {
    return this.tool.host.repair;
  }

  get nullMeansAbsent(): boolean {
    return this.tool.host.nullMeansAbsent;
  }

  meta(): ToolReturnMeta {
    const { callId, json, reason, repairs } = this;
    const meta: ToolReturnMeta = { toolName: this.tool.name, callId, arguments: json };
    if (reason !== undefined) meta.reason = reason;
    if (repairs !== undefined) meta.repairs = repairs;
    return meta;
  }

  returned(value: unknown): ToolReturn {
    try {
      if (isFinished(value)) return { ...value, meta: this.meta() };
      return { ok: true, origin: value, resultForLlm: this.#word(value), meta: this.meta() };
    } catch (cause) {
      const message = `${this.tool.name} ran, but its result cannot be shown: ${messageOf(cause)}.`;
      return this.failed({ code: 'invalid_return', message, cause });
    }
  }

  #word(value: unknown): string {
    const { formatOutput } = this.tool.definition;
    if (formatOutput === undefined) return renderValue(value);
    const text = formatOutput(value, this.tool.name);
    if (typeof text === 'string') return text;
    abandon(text);
    throw new TypeError(`formatOutput must return a string, but gave ${preview(text)}`);
  }

  failed(error: ToolError): ToolFailure {
    return failure(error, this.meta());
  }

  threw(cause: unknown): ToolFailure {
    const message = messageOf(cause);
    const code = codeOf(cause);
    const text = code === 'execution_failed' ? this.#format(cause) : undefined;
    return failure({ code, message, cause }, this.meta(), text);
  }

  #format(cause: unknown): string | undefined {
    const { formatError, logger } = this.tool.host;
    if (formatError === undefined) return undefined;
    try {
      const text = formatError(cause, { toolName: this.tool.name, callId: this.callId });
      if (typeof text === 'string') return text;
      abandon(text);
      throw new TypeError(`It must return a string, but gave ${preview(text)}.`);
    } catch (error) {
      logger.error('formatError failed.', error);
      // formatError may be there to hide the message, so that is no fallback.
      return `Error: ${this.tool.name} failed.`;
    }
  }

  invalid(issues: ToolIssue[]): ToolFailure {
    const lines = issues.map(
      ({ path, expected, received }) =>
        `- ${path || 'the arguments'}: expected ${expected}, got ${received}`,
    );
    const heading = `The arguments for ${this.tool.name} are invalid.`;
    const message = [heading, ...lines, 'Correct them and call it again.'].join('\n');
    return this.failed({ code: 'invalid_arguments', message, issues });
  }

  aborted(): ToolFailure {
    const message = this.hasStarted
      ? `The call was cancelled while it ran. ${OUTCOME_UNKNOWN}`
      : 'The call was cancelled before it ran.';
    return this.failed({ code: 'aborted', message });
  }

  /** Stops a `callSync` at the first promise, so that nothing runs on behind the caller's back. */
  refuseAsync(pending?: unknown): never {
    abandon(pending);
    this.wentAsync = true;
    throw new ProtocolError(
      'tool_call_sync',
      `callSync cannot run ${this.tool.name}: its run method, a validator or an interceptor is ` +
        `asynchronous. Use call instead.`,
    );
  }

  /** The result as the caller gets it. */
  shortened(result: ToolReturn): ToolReturn {
    if (result.resultForLlm.length <= this.maxResultChars) return result;
    if (result === this.lastYield?.result) return this.lastYield.shown;
    const fullText = result.fullText ?? result.resultForLlm;
    return {
      ...result,
      fullText,
      resultForLlm: shorten(fullText, this.maxResultChars, this.callId),
    };
  }
}

function codeOf(thrown: unknown): ToolErrorCode {
  try {
    if (thrown instanceof ArgumentFault) return thrown.code;
    if (thrown instanceof UnrenderableValue) return 'invalid_return';
    return isInterrupt(thrown) ? 'interrupted' : 'execution_failed';
  } catch {
    // Anything can be thrown, even a value that throws when it is looked at.
    return 'execution_failed';
  }
}
