import {
  abandon,
  type Content,
  contentOf,
  attachmentsOf,
  isContent,
  isPrompt,
  preview,
  type Prompt,
  type PromptContext,
  textOf,
} from '../../../core/src';

/**
 * The application's own text for one position: text, a `Prompt`, or a function that gives either.
 */
export type PromptValue<Deps = unknown> =
  string | Prompt | ((context: PromptContext<Deps>) => Content | Prompt | null | undefined);

export type PromptValues = Record<string, PromptValue<never> | undefined>;

export function checkPromptValues(prompts: PromptValues, positions: readonly string[]): void {
  for (const [position, value] of Object.entries(prompts)) {
    if (!positions.includes(position)) {
      throw new TypeError(
        `"${position}" is not a prompt position. Use one of ${positions.join(', ')}.`,
      );
    }
    if (!['undefined', 'string', 'function'].includes(typeof value) && !isPrompt(value)) {
      throw new TypeError(`The ${position} must be text, a Prompt or a function of the context.`);
    }
  }
}

export function renderPromptValue(
  position: string,
  value: PromptValue<never> | undefined,
  context: PromptContext,
): Content | undefined {
  const given = typeof value === 'function' ? value(context as PromptContext<never>) : value;
  const content = (isPrompt(given) ? given.render(context) : given) ?? '';
  if (!isContent(content)) {
    abandon(content);
    throw new TypeError(`The ${position} must give text at once, but gave ${preview(content)}.`);
  }
  if (content.length === 0) return undefined;
  if (position !== 'reformat_input_prompt' || typeof content !== 'string') return content;
  return reformatInput(content, context.currentInput.content, typeof value === 'string');
}

/** Fixed text cannot know the input, so the input goes in its `{input}`, or else after it. */
function reformatInput(text: string, input: Content, isFixed: boolean): Content {
  const inputText = textOf(input);
  let reformatted = text;
  if (isFixed && !text.includes('{input}')) reformatted = `${text}\n\n${inputText}`;
  else if (isFixed || !inputText.includes('{input}')) {
    reformatted = text.replaceAll('{input}', () => inputText);
  }
  return contentOf(reformatted, attachmentsOf(input));
}
