import { isRecord, type Logger, preview, requireCount, type Usage } from '../../../core/src';

/** The most that one run may spend, over its sub-chains and its resumes. */
export interface Budget {
  /**
   * Input and output tokens, as the models report them. The think that passes it still ends, which
   * may take every model of a `fallbackModel`.
   */
  tokens?: number | undefined;
  /**
   * Calls that the models make, valid or not. A task for a sub-chain is one, and that chain's own
   * calls count too. `final_answer`, the calls of a cut-off reply and calls through a `Neural` do
   * not. The run may still answer after its last allowed call.
   */
  toolCalls?: number | undefined;
}

export interface Spent {
  tokens: number;
  toolCalls: number;
  /** What something was refused for. From then on, no think starts. */
  lacked?: keyof Budget | undefined;
}

export class BudgetError extends Error {
  override readonly name = 'BudgetError';
  readonly code = 'budget_exceeded';
}

/** A misspelt limit would limit nothing, so it is refused and not warned of. */
export function checkBudget(owner: string, budget: Budget): Budget {
  const isKnown = (key: string) => key === 'tokens' || key === 'toolCalls';
  if (!isRecord(budget) || !Object.keys(budget).every(isKnown)) {
    throw new TypeError(
      `${owner}: budget must be { tokens?, toolCalls? }, not ${preview(budget)}.`,
    );
  }
  for (const [key, limit] of Object.entries(budget)) {
    if (limit !== undefined) requireCount(`${owner}: budget.${key}`, limit as number, 0);
  }
  return { ...budget };
}

/** One run's budget. What is spent under it counts against the accounts above it too. */
export class Account {
  readonly spent: Spent;
  readonly #chain: readonly Account[];
  #hasWarned = false;

  constructor(
    private readonly owner: string,
    private readonly budget: Budget,
    parent: Account | undefined,
    saved: Spent | undefined,
  ) {
    this.spent = { tokens: 0, toolCalls: 0, ...saved };
    this.#chain = [this, ...(parent ? parent.#chain : [])];
  }

  /** A budget of tokens bounds nothing if a model does not say what it used. */
  warnIfUncounted(usage: Partial<Usage> | undefined, logger: Logger = console): void {
    if (usage?.inputTokens !== undefined && usage.outputTokens !== undefined) return;
    const account = this.#chain.findLast(({ budget }) => budget.tokens !== undefined);
    if (!account || account.#hasWarned) return;
    account.#hasWarned = true;
    logger.warn(
      `A model's usage lacks inputTokens or outputTokens, so the token budget of ${account.owner} cannot count them.`,
    );
  }

  /** Why the run must end, once anything has been refused. */
  get refusal(): BudgetError | undefined {
    const account = this.#chain.find(({ spent }) => spent.lacked);
    return account && account.#error();
  }

  addTokens({ inputTokens = 0, outputTokens = 0 }: Partial<Usage> = {}): void {
    for (const { spent } of this.#chain) spent.tokens += inputTokens + outputTokens;
  }

  /** Each `admit` gives the reason why the work may not start, if there is one. */
  admitThink(): BudgetError | undefined {
    return this.refusal ?? this.#lackOf('tokens');
  }

  admitCall(): BudgetError | undefined {
    const refusal = this.admitThink() ?? this.#lackOf('toolCalls');
    if (!refusal) for (const { spent } of this.#chain) spent.toolCalls++;
    return refusal;
  }

  /** A call that was counted before it paused. */
  admitHeldCall(): BudgetError | undefined {
    return this.#lackOf('tokens');
  }

  #lackOf(what: keyof Budget): BudgetError | undefined {
    const account = this.#chain.findLast(
      ({ budget, spent }) => spent[what] >= (budget[what] ?? Infinity),
    );
    if (!account) return undefined;
    account.spent.lacked ??= what;
    return account.#error();
  }

  #error(): BudgetError {
    const { lacked = 'tokens' } = this.spent;
    const unit = lacked === 'tokens' ? 'tokens' : 'tool calls';
    return new BudgetError(`${this.owner} has spent its budget of ${this.budget[lacked]} ${unit}.`);
  }
}
