import type { ToolChoice as WireChoice } from '@anthropic-ai/sdk/resources/messages';
import type { ToolChoice } from '../../../core/src';
import { askInstead, isForced } from '../shared/choice';
import { ANTHROPIC } from '../shared/formats';

/** A step's choice as the model takes it. It overrides the user's own, but for its other fields. */
export function chooseTools<Tool extends { name: string }>(
  tools: Tool[],
  choice: ToolChoice | undefined,
  own: WireChoice | undefined,
  canForce: boolean,
): { tools: Tool[]; choice: WireChoice | undefined; note?: string } {
  if (choice === undefined) return { tools, choice: own };
  if (choice === 'none') return { tools, choice: { type: 'none' } };
  const { type, name, ...rest } = { type: undefined, name: undefined, ...own };
  if (!isForced(choice)) return { tools, choice: { ...rest, type: 'auto' } };
  if (!canForce) {
    return { ...askInstead(ANTHROPIC, tools, choice), choice: { ...rest, type: 'auto' } };
  }
  if (choice === 'required') return { tools, choice: { ...rest, type: 'any' } };
  return { tools, choice: { ...rest, type: 'tool', name: ANTHROPIC.writeName(choice.name) } };
}
