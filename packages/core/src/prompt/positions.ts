import { getOwn } from '../support/objects';
import { preview } from '../support/text';
import { ToolDefinitionError } from '../types/errors';
import {
  type Positions,
  type PromptFamily,
  TOOL_POSITIONS,
  type ToolPosition,
} from '../types/positions';

const INTENT = "it carries the user's intent, which a tool must not rewrite";
const HISTORY = 'it is history, which a tool must not rewrite';

const REFUSED: Record<PromptFamily, Record<string, string>> = {
  chat: { reformat_input_prompt: INTENT, conversation_msgs: HISTORY, intermediate_msgs: HISTORY },
  desk: {
    reformat_input_prompt: INTENT,
    purpose_prompt: INTENT,
    prefix_prompt: INTENT,
    original_desk_screenshot_prompt: HISTORY,
  },
};

export function checkFamily(family: PromptFamily): void {
  if (Object.hasOwn(TOOL_POSITIONS, family)) return;
  throw new TypeError(`The prompt family must be "chat" or "desk", but got ${preview(family)}.`);
}

export function checkPositions(chat: unknown, desk: unknown, owner: string): Positions {
  if (chat === null && desk === null) {
    throw new ToolDefinitionError(
      'empty_position',
      `${owner}: both prompt positions are null, so its text would never be shown. ` +
        `Name a position for chat or for desk, or remove the positions and formatToPrompt.`,
    );
  }
  return { chat: checkPosition('chat', chat, owner), desk: checkPosition('desk', desk, owner) };
}

function checkPosition<Family extends PromptFamily>(
  family: Family,
  position: unknown,
  owner: string,
) {
  const writable: readonly unknown[] = TOOL_POSITIONS[family];
  if (position === null || writable.includes(position)) {
    return position as ToolPosition<Family> | null;
  }
  const why =
    position === undefined
      ? 'both positions are required'
      : (getOwn(REFUSED[family], String(position)) ?? `${family} has no such position`);
  throw new ToolDefinitionError(
    'invalid_position',
    `${owner}: the ${family} position ${preview(position)} is refused, because ${why}. ` +
      `Use one of ${writable.join(', ')}, or null to add nothing.`,
  );
}
