import type { IntermediateResult, ToolReturn } from '../../../core/src';

/** What a chain's tools see of it. */
export class Intermediate implements IntermediateResult {
  currentToolOutput: ToolReturn[] = [];
  readonly #context: IntermediateResult['context'];
  #hasLentContext = false;

  constructor(
    context: IntermediateResult['context'],
    readonly additionalInfo: Map<string, unknown>,
    public thinkTimes: number,
  ) {
    this.#context = context;
  }

  get context(): IntermediateResult['context'] {
    this.#hasLentContext = true;
    return this.#context;
  }

  /** Until then nobody can have edited the view, and a long run need not look it over. */
  get hasLentContext(): boolean {
    return this.#hasLentContext;
  }
}
