import type { InterceptorSource } from '../call/interceptor';
import type { PromptSource } from '../prompt/tool-prompts';
import { ToolDefinitionError } from '../types/errors';
import type { Positions } from '../types/positions';
import type { RunOptions, ToolOptions } from './options';

/** A tool as it was declared, by any means, before its parts are checked against each other. */
export interface Declaration {
  /** For messages, such as `Orders.find`. */
  owner: string;
  options: Partial<ToolOptions> & RunOptions;
  /** An external tool may have none, and it is never read. */
  method: (...args: unknown[]) => unknown;
  /** Where `method` is looked up for each call, so that a spy or a patch takes effect. */
  key?: string;
  /** What `method` is called on. */
  instance: object | undefined;
  /** Undefined for no context, and empty for a context after the arguments. */
  contextIndexes: number[] | undefined;
  interceptors: readonly InterceptorSource[];
  prompt: PromptSource | undefined;
  formatOutput?: ((value: unknown, toolName: string) => unknown) | undefined;
  isImported?: boolean;
  uncheckedReturns?: object | undefined;
  /** What a stand-in is told of its tool, as the JSON Schema of `returns` cannot say it. */
  mayLackData?: boolean | undefined;
}

/** Pairs `formatToPrompt` with its positions. Neither is of use without the other. */
export function promptSourceOf(
  owner: string,
  positions: Positions | undefined,
  format: PromptSource['format'] | undefined,
  positionSyntax: string,
): PromptSource | undefined {
  if (positions && format) return { positions, format };
  if (format) {
    throw new ToolDefinitionError(
      'prompt_without_position',
      `${owner}: formatToPrompt needs a place for its text, and none is given. ` +
        `Add ${positionSyntax}, or remove formatToPrompt.`,
    );
  }
  if (positions) {
    throw new ToolDefinitionError(
      'position_without_prompt',
      `${owner}: a prompt position needs text to put there, and there is no formatToPrompt. ` +
        `Add formatToPrompt(ctx), or remove ${positionSyntax}.`,
    );
  }
  return undefined;
}
