import type { ArgumentLimits } from '../arguments/limits';
import type { Params } from '../schema/params';
import type { Returns } from '../schema/returns';
import type { SafeEmitter } from '../support/emitter';
import type { Logger } from '../support/logger';
import type { ToolEvents } from '../types/events';
import type { LoadedTool } from '../types/tool';
import type { ToolReturn } from '../types/tool-return';
import type { ToolContext } from './context';
import type { Hooks } from './interceptor';

/** Words what a tool threw, for the model. */
export type FormatError = (
  error: unknown,
  call: { toolName: string; callId: string | undefined },
) => string;

/** What a call needs of its registry. */
export interface CallSettings {
  readonly limits: ArgumentLimits;
  readonly repair: boolean;
  readonly recordContent: boolean;
  readonly logger: Logger;
  readonly formatError: FormatError | undefined;
  readonly events: SafeEmitter<ToolEvents>;
  /** Where `audit` goes. The runtime's own tools report to the chain's registry. */
  readonly auditEvents: SafeEmitter<ToolEvents>;
}

/** What a call needs of its tool, beyond what interceptors see. */
export interface CallTarget extends LoadedTool {
  readonly settings: CallSettings;
  readonly hooks: Hooks;
  /** It has been shown in a strict form, in which a null stands for an absent field. */
  readonly nullMeansAbsent: boolean;
  readonly definition: {
    readonly params: Params;
    readonly returns: Returns | undefined;
    readonly isImported: boolean;
    readonly formatOutput: ((value: unknown, toolName: string) => unknown) | undefined;
    run(value: unknown, context: ToolContext): unknown;
    readonly holdFarSide?:
      ((value: unknown, context: ToolContext) => Promise<ToolReturn>) | undefined;
  };
}
