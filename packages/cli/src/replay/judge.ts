import { type Checkpoint, openCheckpoint, type PendingCall } from '../../../agent/src';
import {
  type BoundTool,
  type CallContext,
  clip,
  createIntermediate,
  messageOf,
  rehearseCall,
  remember,
  unknownTool,
} from '../../../core/src';
import type { ToolModule } from '../module/load-tools';
import type { Cause } from './report';
import type { StoredCall } from './stored-calls';

/** One thing that is wrong with one call. */
export type Fault = Cause & { received?: string };

const ASKS_AGAIN =
  'Its schema has gained or lost a field since the reviewer was asked, so an approval would not hold.';

/** Says what today's tools would make of a stored call. */
export class Judge {
  readonly #absences = new Map<string, Fault>();

  constructor(private readonly module: ToolModule) {
    // The store does not say whether a call was made in strict mode, where null stands for absent.
    for (const tool of module.tools.offered) tool.nullMeansAbsent = true;
  }

  /** A call may have the name that a provider was given in place of the tool's own. */
  nameOf(called: string): string {
    return this.module.tools.get(called)?.name ?? called;
  }

  has(name: string): boolean {
    return this.module.tools.has(name);
  }

  async call(call: StoredCall, conversationId: string): Promise<Fault[]> {
    const { id, name, arguments: args, edited } = call;
    const context = { conversationId, currentToolCallId: id };
    const { faults } = await this.#rehearse(name, args, context);
    if (call.threw && faults[0]?.code === 'threw') return [];
    if (faults.length > 0 || edited === undefined) return faults;
    const approvedArguments: unknown = JSON.parse(edited);
    return (await this.#rehearse(name, edited, { ...context, approvedArguments })).faults;
  }

  async pending(call: PendingCall, pause: Checkpoint, conversationId: string): Promise<Fault[]> {
    try {
      openCheckpoint(pause);
    } catch (error) {
      return [{ code: 'invalid_checkpoint', message: messageOf(error) }];
    }
    const { callId: currentToolCallId, toolName, arguments: args, kind } = call;
    const context = { conversationId, currentToolCallId, approved: true, approvedArguments: args };
    const { faults, isApproved } = await this.#rehearse(toolName, args, context);
    if (faults.length > 0) return faults;
    if (kind !== 'result') return isApproved ? [] : [{ code: 'asks_again', message: ASKS_AGAIN }];
    const message = 'It is no longer external, so it would run instead of taking its answer.';
    return this.module.tools.get(toolName)?.external ? [] : [{ code: 'not_external', message }];
  }

  async #rehearse(
    name: string,
    args: unknown,
    context: CallContext,
  ): Promise<{ faults: Fault[]; isApproved?: boolean }> {
    const { tools, deps } = this.module;
    const tool = tools.get(name) as BoundTool | undefined;
    if (!tool) return { faults: [remember(this.#absences, name, () => this.#absence(name))] };
    if (!tool.enabled) return { faults: [{ code: 'unknown_tool', message: 'It is disabled.' }] };
    const options = { ...context, deps, intermediate: createIntermediate({ input: '' }) };
    try {
      const { issues, isApproved } = await rehearseCall(tool, args, options);
      const faults = issues.map(({ path, expected, received }) => {
        // One rule broken by the items of a list is one cause.
        const place = path.replace(/\/\d+(?=\/|$)/g, '/*') || 'The arguments';
        return { code: 'invalid_arguments', message: `${place}: expected ${expected}`, received };
      });
      return { faults, isApproved };
    } catch (error) {
      return { faults: [thrownFault(error, deps)] };
    }
  }

  #absence(name: string): Fault {
    const names = this.module.tools.offered.map((tool) => tool.name);
    const [hint = ''] =
      / Did you mean .*/.exec(unknownTool({ name, arguments: {} }, names).error.message) ?? [];
    return { code: 'unknown_tool', message: `The module has no such tool.${hint}` };
  }
}

function thrownFault(error: unknown, deps: unknown): Fault {
  const { code } = Object(error) as { code?: unknown };
  const received = clip(messageOf(error), 200);
  if (code === 'too_large') return { code, message: received };
  if (code === 'invalid_json') return { code, message: 'The arguments are not JSON.', received };
  if (code === 'depth_exceeded') {
    return { code: 'threw', message: 'A prepare hook calls a tool, which replay does not run.' };
  }
  const hint = deps === undefined ? ' If it needs deps, pass --deps.' : '';
  return { code: 'threw', message: `A prepare hook or a validator threw.${hint}`, received };
}
