import { renderValue } from '../call/render-value';
import { getOwn } from '../support/objects';
import type { Prompt, PromptContext } from '../types/tool';

/** The templates of a `TemplatePrompt`, and what fills them. */
export interface TemplatePromptOptions {
  /** By locale, such as `zh-CN` or `zh`, with `default` for the rest. */
  templates: { default: string; [locale: string]: string };
  /** What fills the `{name}` placeholders. A placeholder with no value stays as it is. */
  values?: Record<string, unknown> | ((context: PromptContext) => Record<string, unknown>);
  /** By default, the run's locale. */
  locale?: string;
}

/**
 * A prompt made from a template for each locale.
 *
 * `zh-Hant-TW` falls back to `zh-Hant`, then to `zh`, then to `default`. Braces inside a value stay
 * text.
 */
export class TemplatePrompt implements Prompt {
  readonly #options: TemplatePromptOptions;
  readonly #templates: Map<string, string>;

  constructor(options: TemplatePromptOptions) {
    if (typeof options?.templates?.default !== 'string') {
      throw new TypeError('TemplatePrompt needs templates.default, to fall back on.');
    }
    this.#options = options;
    this.#templates = new Map(
      Object.entries(options.templates).map(([locale, text]) => [normalize(locale), text]),
    );
  }

  render(context: PromptContext): string {
    const { values = {}, locale = context?.locale ?? '' } = this.#options;
    const filling = typeof values === 'function' ? values(context) : values;
    // One pass, so that braces inside a value stay text.
    return this.#templateFor(locale).replace(
      /\{([\p{L}\p{N}_]+)\}/gu,
      (placeholder, name: string) => {
        const value = getOwn(filling, name);
        return value === undefined ? placeholder : renderValue(value);
      },
    );
  }

  /** `zh-Hant-TW` falls back to `zh-Hant`, then `zh`, then the default. */
  #templateFor(locale: string): string {
    for (const tags = normalize(locale).split('-'); tags.length > 0; tags.pop()) {
      const template = this.#templates.get(tags.join('-'));
      if (template !== undefined) return template;
    }
    return this.#options.templates.default;
  }
}

const normalize = (locale: string) => locale.toLowerCase().replaceAll('_', '-');
