import type { IntermediateResult, ToolReturn } from '../../../core/src';
import type { RunScope } from '../run/scope';

/** What a chain's tools see of it. It notes whether any of them has reached for the history. */
export class LiveIntermediate implements IntermediateResult {
  currentToolOutput: ToolReturn[] = [];
  thinkTimes = 0;
  readonly additionalInfo: Map<string, unknown>;
  readonly #context: IntermediateResult['context'];
  readonly #scope: RunScope;

  constructor(context: IntermediateResult['context'], scope: RunScope) {
    this.additionalInfo = scope.additionalInfo;
    this.#context = context;
    this.#scope = scope;
  }

  get context(): IntermediateResult['context'] {
    this.#scope.isExposed = true;
    return this.#context;
  }
}
