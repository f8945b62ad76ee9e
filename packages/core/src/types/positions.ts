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

/** The two layouts of a request, each with positions of its own. */
export type PromptFamily = keyof typeof TOOL_POSITIONS;
/**
 * Where a tool's text may go in a chat model's request. All of them are system-role text.
 *
 * - `system_msg_prompt` comes first.
 * - `before_input_msg_prompt` and `after_input_msg_prompt` stand around the user's input.
 * - `after_intermediate_msg_prompt` comes last, after this run's calls and results.
 */
export type ChatToolPosition = (typeof TOOL_POSITIONS.chat)[number];
/**
 * Where a tool's text may go in a desk model's request.
 *
 * - `system_prompt` comes first.
 * - `instruction_prompt` holds worked examples.
 * - `intermediate_prompt` stands with this run's calls and results.
 * - `current_desk_screenshot_prompt` holds the desk's live state.
 */
export type DeskToolPosition = (typeof TOOL_POSITIONS.desk)[number];
/** Where a tool's text may go in a request of this family. */
export type ToolPosition<Family extends PromptFamily = PromptFamily> =
  (typeof TOOL_POSITIONS)[Family][number];

export type Positions = { [Family in PromptFamily]: ToolPosition<Family> | null };
