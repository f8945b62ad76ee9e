import { type BoundTool, type CallContext, cloneJson, type ToolError } from '../../../core/src';

export interface Outcome {
  /** The call threw, timed out or broke `returns`. */
  fault?: ToolError;
  /** It ended before it reached the tool. */
  stop?: ToolError;
}

/** Makes one call at a time, and tells a tool's faults from its refusals. */
export class Caller {
  constructor(
    private readonly tool: BoundTool,
    private readonly context: CallContext,
    private readonly mayThrow: ((thrown: unknown) => boolean) | undefined,
  ) {}

  async call(args: unknown, timeoutMs: number): Promise<Outcome> {
    const controller = new AbortController();
    const { signal } = controller;
    const timer = setTimeout(() => controller.abort(), timeoutMs);
    let hasRun = false;
    const onStep = (_: unknown, isToolsOwn: boolean) => void (hasRun ||= isToolsOwn);
    const { error } = await this.tool.answer(cloneJson(args), { ...this.context, signal, onStep });
    clearTimeout(timer);

    if (error === undefined) return {};
    if (signal.aborted) {
      const message = `It gave no result within timeoutMs, which is ${timeoutMs}.`;
      return { fault: { code: 'timeout', message } };
    }
    if (error.code === 'timeout' || error.code === 'invalid_return') return { fault: error };
    if (error.code === 'execution_failed' && 'cause' in error) {
      return this.mayThrow?.(error.cause) ? {} : { fault: error };
    }
    return hasRun || error.code === 'interrupted' ? {} : { stop: error };
  }
}
