import type { Memory } from '../../../agent/src';
import { type MaybePromise, randomHex } from '../../../core/src';
import type { Check } from './check';
import { CONVERSATION_CHECKS } from './conversations';
import { MESSAGE_CHECKS } from './messages';
import { RUN_CHECKS } from './runs';

/** The options of `describeMemoryContract`. */
export interface MemoryContractOptions {
  /** The optional methods that the store leaves out. Their rules are not run. */
  omits?: readonly Exclude<keyof Memory, 'commitMessage' | 'recall'>[];
  /** For a runner whose functions are not globals. */
  runner?: {
    describe(name: string, body: () => void): unknown;
    test(name: string, body: () => Promise<void>, timeoutMs: number): unknown;
  };
}

const TIMEOUT_MS = 60_000;

/**
 * Declares the tests that a store must pass. `create` is called for each of them. The store need
 * not be empty, since each test uses conversations of its own, and it leaves them there.
 */
export function describeMemoryContract(
  name: string,
  create: () => MaybePromise<Memory>,
  options: MemoryContractOptions = {},
): void {
  const { omits = [], runner = globalThis as Partial<MemoryContractOptions['runner']> } = options;
  if (typeof name !== 'string' || typeof create !== 'function') {
    throw new TypeError('describeMemoryContract takes a name, and a function that gives a store.');
  }
  const { describe, test } = runner ?? {};
  if (!describe || !test) {
    throw new Error(
      'describeMemoryContract declares tests. Call it in a test file, or pass { runner: { describe, test } }.',
    );
  }
  describe(`${name} keeps the memory contract`, () => {
    for (const check of [...MESSAGE_CHECKS, ...RUN_CHECKS, ...CONVERSATION_CHECKS]) {
      if (check.needs?.some((method) => omits.includes(method))) continue;
      test(check.rule, async () => run(check, await create()), TIMEOUT_MS);
    }
  });
}

function run(check: Check, memory: Memory): Promise<void> {
  const missing = check.needs?.find((method) => typeof memory[method] !== 'function');
  if (!missing) return check.run(memory as Required<Memory>, `contract-${randomHex(6)}`);
  throw new Error(`The store has no ${missing}. Add it, or pass { omits: ['${missing}'] }.`);
}
