/** The places of a prompt that a tool may write to, for each family of model. */
export const TOOL_POSITIONS = {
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

export type PromptFamily = keyof typeof TOOL_POSITIONS;
export type ChatToolPosition = (typeof TOOL_POSITIONS.chat)[number];
export type DeskToolPosition = (typeof TOOL_POSITIONS.desk)[number];
export type ToolPosition<Family extends PromptFamily = PromptFamily> =
  (typeof TOOL_POSITIONS)[Family][number];

export type Positions = { [Family in PromptFamily]: ToolPosition<Family> | null };
