import type { ValidationError } from 'class-validator';
import { lazy } from '../../support/lazy';
import { dtoLibraries } from './libraries';
import { type FieldRule, isConditional } from './metadata';

type Field = [object: object, value: unknown, property: string];

interface Executor {
  awaitingPromises: Promise<unknown>[];
  execute(object: object, schema: string, errors: ValidationError[]): void;
  stripEmptyErrors(errors: ValidationError[]): ValidationError[];
  performValidations(...step: [...Field, FieldRule[], FieldRule[], ValidationError[]]): void;
  customValidations(object: object, value: unknown, rules: FieldRule[], error: unknown): void;
}

const MAXIMUM_AT = new Map([
  ['arrayMaxSize', 0],
  ['maxLength', 0],
  ['isLength', 1],
]);

function isExceeded({ name = '', constraints, each }: FieldRule, value: unknown): boolean {
  const most = constraints?.[MAXIMUM_AT.get(name) ?? -1];
  if (typeof most !== 'number') return false;
  const isLonger = (one: unknown) => Number((one as { length?: number } | null)?.length) > most;
  return each && Array.isArray(value) ? value.some(isLonger) : isLonger(value);
}

/** `@ArrayUnique` asks `indexOf` for every item, which is quadratic on an ordinary array. */
class IndexedArray extends Array<unknown> {
  #first: Map<unknown, number> | undefined;

  override indexOf(item: unknown): number {
    if (!this.#first) {
      this.#first = new Map();
      for (let index = this.length - 1; index >= 0; index--) this.#first.set(this[index], index);
    }
    return Number.isNaN(item) ? -1 : (this.#first.get(item) ?? -1);
  }
}

const executorClass = lazy(() => {
  const Base = dtoLibraries().validator.ValidationExecutor as unknown as new (
    validator: unknown,
    options: object,
  ) => Executor;

  return class extends Base {
    override performValidations(...step: Parameters<Executor['performValidations']>) {
      const [object, value, property, , rules, errors] = step;
      const limits = rules.filter((rule) => isExceeded(rule, value));
      if (limits.length > 0) {
        const trial: ValidationError[] = [];
        const first = [...rules.filter(isConditional), ...limits];
        super.performValidations(object, value, property, [], first, trial);
        if (this.stripEmptyErrors(trial).length > 0) return void errors.push(...trial);
      }
      super.performValidations(...step);
    }

    override customValidations(object: object, value: unknown, rules: FieldRule[], error: unknown) {
      for (const rule of rules) {
        const isIndexed = rule.name === 'arrayUnique' && Array.isArray(value);
        super.customValidations(
          object,
          isIndexed ? IndexedArray.from(value) : value,
          [rule],
          error,
        );
      }
    }
  };
});

/**
 * Validates as Nest's `ValidationPipe` does, except that a value over its size limit is refused
 * before the field's other rules spend time on it.
 */
export function boundedExecutor(): Executor {
  const validator = new (dtoLibraries().validator.Validator)();
  return new (executorClass())(validator, { forbidUnknownValues: false });
}
