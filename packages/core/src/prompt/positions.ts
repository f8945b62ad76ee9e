import { ToolDefinitionError } from '../errors';
import { getOwn } from '../support/objects';
import { preview } from '../support/text';

const WRITABLE = {
  chat: [
    'system_msg_prompt',
    'before_input_msg_prompt',
    'after_input_msg_prompt',
    'after_intermediate_msg_prompt',
  ],
  desk: [
    'system_prompt',
    'instruction_prompt',
    'intermediate_prompt',
    'current_desk_screenshot_prompt',
  ],
} as const;

export type PromptFamily = keyof typeof WRITABLE;
export type ChatToolPosition = (typeof WRITABLE.chat)[number];
export type DeskToolPosition = (typeof WRITABLE.desk)[number];
export type ToolPosition<Family extends PromptFamily = PromptFamily> =
  (typeof WRITABLE)[Family][number];

export type Positions = { [Family in PromptFamily]: ToolPosition<Family> | null };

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
  if (Object.hasOwn(WRITABLE, family)) return;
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
  const writable: readonly unknown[] = WRITABLE[family];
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
