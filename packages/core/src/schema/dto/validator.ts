import type { ValidationError } from 'class-validator';
import { andThen, type MaybePromise } from '../../support/maybe-async';
import type { ToolIssue } from '../../types/tool-return';
import { explain, issueAt, MAX_ISSUES } from '../explain';
import { pointerTo } from '../json-schema';
import { Matcher } from '../matcher';
import { normalizeSchema } from '../normalize';
import { refuse, type Validator, type Verdict } from '../validator';
import { jsonKeyOf } from './metadata';
import { boundedExecutor } from './bounded-executor';
import { RefusedInput, toInstance } from './to-instance';
import { dtoToJsonSchema } from './to-json-schema';
import type { DtoClass } from './transformer';

export function dtoValidator(dto: DtoClass): Validator {
  const structure = normalizeSchema(dtoToJsonSchema(dto, 'structure').schema);
  const matcher = new Matcher(structure);

  return (value) => {
    if (!matcher.matches(structure.root, value)) {
      return { ok: false, issues: () => explain(matcher, structure.root, value) };
    }
    const instance = toInstance(dto, value);
    if (instance instanceof RefusedInput) return refuse([instance.issue]);
    return andThen(errorsOf(instance), (errors): Verdict => {
      const issues = toIssues(errors, '');
      return issues.length > 0 ? refuse(issues) : { ok: true, value: instance };
    });
  };
}

export function errorsOf(instance: object): MaybePromise<ValidationError[]> {
  const executor = boundedExecutor();
  const errors: ValidationError[] = [];
  executor.execute(instance, '', errors);
  const found = () => executor.stripEmptyErrors(errors);
  const { awaitingPromises } = executor;
  return awaitingPromises.length > 0 ? Promise.all(awaitingPromises).then(found) : found();
}

export function toIssues(errors: ValidationError[], parent: string, word = issueAt): ToolIssue[] {
  const issues = errors.slice(0, MAX_ISSUES).flatMap((error) => {
    const owner = Object(error.target).constructor as DtoClass;
    const path = parent + pointerTo(jsonKeyOf(owner, error.property));
    const broken = Object.values(error.constraints ?? {}).join('; ');
    const own = error.constraints ? [word(path, `a valid value (${broken})`, error.value)] : [];
    return [...own, ...toIssues(error.children ?? [], path, word)];
  });
  return issues.slice(0, MAX_ISSUES);
}
