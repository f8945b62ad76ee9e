import type { ModelFormat, ToolChoice } from '../../../core/src';
import type { WireFormat } from '../../../kit/src';

/** Which forms of `tool_choice` a server obeys. */
export type Choices = 'all' | 'no name' | 'no force' | 'ignored';

/** A step's choice as a server takes it. What it cannot be told, it learns from fewer tools. */
export function chooseTools<Tool extends { name: string } | { function: { name: string } }>(
  format: WireFormat<ModelFormat>,
  tools: Tool[],
  choice: ToolChoice | undefined,
  takes: Choices = 'all',
): { tools: Tool[]; choice: ToolChoice | undefined } {
  if (choice === undefined || choice === 'auto') return { tools, choice };
  if (choice === 'none') return { tools: takes === 'ignored' ? [] : tools, choice };

  const forced = takes === 'all' || takes === 'no name' ? 'required' : 'auto';
  if (choice === 'required') return { tools, choice: forced };
  const name = format.writeName(choice.name);
  if (takes === 'all') return { tools, choice: { name } };
  const named = tools.filter((tool) => ('name' in tool ? tool : tool.function).name === name);
  return { tools: named, choice: forced };
}
