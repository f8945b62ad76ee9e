import { type Checking, isWrapped } from '../arguments/check';
import type { ArgumentLimits } from '../arguments/limits';
import { snapshot } from '../arguments/snapshot';
import { WRAPPER_FIELD } from '../schema/root';
import { abandon, isThenable, type MaybePromise } from '../support/maybe-async';
import type { SpanLink } from '../support/telemetry';
import { isShortened, preview, shorten } from '../support/text';
import { ProtocolError } from '../types/errors';
import type { CallContext } from '../types/tool';
import type {
  ToolError,
  ToolFailure,
  ToolIssue,
  ToolRepair,
  ToolReturn,
  ToolReturnMeta,
} from '../types/tool-return';
import { type AuditNotes, isAudited } from './audit';
import type { ServedCall, ToolContext } from './context';
import { renderValue, UnrenderableValue } from './render-value';
import { type Vouched, vouchFor, withTrueData } from './result-data';
import type { CallTarget } from './target';
import { failureOf, unshowable } from './thrown';
import {
  CANCELLED_BEFORE_RUN,
  failure,
  isFinished,
  listIssues,
  noSuchTool,
  OUTCOME_UNKNOWN,
  UNSET_META,
} from './tool-return';

const DEFAULT_MAX_RESULT_CHARS = 100_000;

/** The state of one call, and the wording of each way that it can end. */
export class Invocation implements Checking, ServedCall, AuditNotes {
  repairs: ToolRepair[] | undefined;
  reason: string | undefined;
  maxResultChars = DEFAULT_MAX_RESULT_CHARS;
  /** The latest value of a generator. */
  lastYield: ToolReturn | undefined;
  lastValue: unknown;
  span: SpanLink | undefined;
  /** Whether `run` has been entered. Until then, a cancelled call has had no effect. */
  hasStarted = false;
  /** Under `callSync`, something turned out to be asynchronous. */
  wentAsync = false;
  /** The call as it stood when an interceptor asked for approval. */
  held: { arguments: unknown; context: ToolContext } | undefined;
  /** It is an external tool's, and has come as far as it can without an answer. */
  awaitsResult = false;
  /** The tool itself gave `approval_required`. Only an imported one has a guard behind it. */
  toolAsked = false;
  isApproved: boolean;
  /** A snapshot of the value that a reviewer approved. */
  approvedValue: unknown;
  /** What the door would say of this name if there were no such tool. */
  describeAbsence: (() => MaybePromise<string>) | undefined;
  readonly startedAt: number | undefined;
  ranWith: unknown;
  #own: Vouched | undefined;

  constructor(
    readonly tool: CallTarget,
    readonly callId: string | undefined,
    public json: unknown,
    readonly options: CallContext,
    readonly isSync = false,
  ) {
    this.reason = options.reason;
    this.span = options.parentSpan;
    this.isApproved = options.approved === true;
    if (isAudited(tool.settings)) this.startedAt = performance.now();
  }

  get limits(): ArgumentLimits {
    return this.tool.settings.limits;
  }

  get repair(): boolean {
    return this.tool.settings.repair;
  }

  get nullMeansAbsent(): boolean {
    return this.tool.nullMeansAbsent;
  }

  /** Goes on with a value that may be a promise, unless this is a `callSync`. */
  after<T, R>(value: MaybePromise<T>, next: (ready: T) => MaybePromise<R>): MaybePromise<R> {
    if (!isThenable(value)) return next(value);
    return this.isSync ? this.refuseAsync(value) : Promise.resolve(value).then(next);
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

  inAdvertisedShape(root: unknown): unknown {
    return isWrapped(this.tool.definition.params) ? { [WRAPPER_FIELD]: root } : root;
  }

  takeFinalArguments(json: unknown): void {
    this.json = json;
    this.ranWith = snapshot(json);
  }

  meta(): ToolReturnMeta {
    const { callId, json, reason, repairs } = this;
    const meta: ToolReturnMeta = { toolName: this.tool.name, callId, arguments: json };
    if (reason !== undefined) meta.reason = reason;
    if (repairs !== undefined) meta.repairs = repairs;
    return meta;
  }

  /** The result for a value that no schema has a say in. */
  returned(value: unknown): ToolReturn {
    try {
      if (isFinished(value)) return this.gave(this.whole({ ...value, meta: this.meta() }), true);
      const resultForLlm = this.word(value);
      return this.gave({ ok: true, origin: value, resultForLlm, meta: this.meta() });
    } catch (cause) {
      return this.unshowable(cause);
    }
  }

  /** Notes a result as the tool's own. `isWorded` says that the tool chose its text. */
  gave(result: ToolReturn, isWorded = false): ToolReturn {
    this.toolAsked = result.error?.code === 'approval_required';
    if (this.#concernsData(result)) this.#own = vouchFor(result, isWorded);
    this.options.onStep?.(result, true);
    return result;
  }

  #concernsData({ data }: ToolReturn): boolean {
    return data !== undefined || this.tool.definition.returns !== undefined;
  }

  unshowable(cause: unknown): ToolFailure {
    return unshowable(cause, this.meta(), this.tool.settings);
  }

  /** A hook's result. One that was made up or cached still has to answer this call. */
  adopted(result: ToolReturn): ToolReturn {
    this.options.onStep?.(result, false);
    const { meta = UNSET_META } = result;
    const isOwn = meta.toolName === this.tool.name && meta.callId === this.callId;
    const whole = this.whole(isOwn ? result : { ...result, meta: this.meta() });
    if (!this.#concernsData(whole)) return whole;
    return withTrueData(whole, this.tool.definition.returns, this.#own);
  }

  /**
   * Undoes the cut of a result that another call made, so that hooks see all that a model could
   * later read. If its text has been changed since, the whole text no longer belongs to it.
   */
  whole(result: ToolReturn): ToolReturn {
    if (result.fullText === undefined) return result;
    const { fullText, ...rest } = result;
    if (!isShortened(result.resultForLlm, fullText)) return rest;
    this.maxResultChars = Math.min(this.maxResultChars, result.resultForLlm.length);
    return { ...rest, resultForLlm: fullText };
  }

  word(value: unknown): string {
    const { formatOutput } = this.tool.definition;
    if (formatOutput === undefined) return renderValue(value);
    const text = formatOutput(value, this.tool.name);
    if (typeof text === 'string') return text;
    abandon(text);
    throw new UnrenderableValue(`formatOutput must return a string, but gave ${preview(text)}`);
  }

  failed(error: ToolError): ToolFailure {
    return failure(error, this.meta());
  }

  threw(cause: unknown): ToolFailure {
    return failureOf(cause, this.meta(), this.tool.settings);
  }

  invalid(issues: ToolIssue[]): ToolFailure {
    const lines = listIssues(issues, 'the arguments');
    const heading = `The arguments for ${this.tool.name} are invalid.`;
    const message = [heading, ...lines, 'Correct them and call it again.'].join('\n');
    return this.failed({ code: 'invalid_arguments', message, issues });
  }

  /** It reads as if the tool did not exist, so that a refusal tells the model nothing. */
  forbidden(): MaybePromise<ToolReturn> {
    return this.after(this.describeAbsence?.() ?? noSuchTool(this.tool.name), (message) =>
      this.failed({ code: 'forbidden', message }),
    );
  }

  aborted(): ToolFailure {
    const message = this.hasStarted
      ? `The call was cancelled while it ran. ${OUTCOME_UNKNOWN}`
      : CANCELLED_BEFORE_RUN;
    return this.failed({ code: 'aborted', message });
  }

  /** The result as the caller gets it. */
  shortened(result: ToolReturn): ToolReturn {
    const { resultForLlm: fullText } = result;
    if (fullText.length <= this.maxResultChars) return result;
    const resultForLlm = shorten(fullText, this.maxResultChars, this.callId);
    return { ...result, fullText, resultForLlm };
  }
}
