import type { ModelFormat, ToolChoice } from '../../../core/src';
import { textOf, type WireFormat } from '../../../kit/src';
import { asNote } from './notes';
import { textPart } from './turns';

export type ForcedChoice = Exclude<ToolChoice, 'auto' | 'none'>;

export const isForced = (choice: ToolChoice | undefined): choice is ForcedChoice =>
  choice === 'required' || typeof choice === 'object';

/** For a model that refuses a forced choice: the tools that it may call, and a note that asks it to. */
export function askInstead<Tool extends { name: string }>(
  format: WireFormat<ModelFormat>,
  tools: Tool[],
  choice: ForcedChoice,
): { tools: Tool[]; note: string } {
  const name = choice === 'required' ? undefined : format.writeName(choice.name);
  return {
    tools: name === undefined ? tools : tools.filter((tool) => tool.name === name),
    note: textOf(asNote([textPart(`Call ${name ?? 'a tool'} in this reply.`)])),
  };
}
