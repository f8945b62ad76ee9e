import type { ToolIssue } from '../../types/tool-return';
import { lazy } from '../../support/lazy';
import { cloneJson, isRecord, remember } from '../../support/objects';
import { messageOf, preview } from '../../support/text';
import { issueAt } from '../explain';
import { jsonTypeOf, pointerTo } from '../json-schema';
import { transformInputOf } from './declared-type';
import { dtoLibraries } from './libraries';
import { type DtoField, fieldsOf } from './metadata';
import { keepsInitial } from './presence';
import { textInPlaceOf, trialOf } from './text-transforms';
import { builtFromArguments, type DtoClass, PLAIN_TO_CLASS } from './transformer';

type Source = Record<string, unknown>;
type Transform = (value: unknown, source: Source) => unknown;

/** A value that its `@Transform` cannot read. */
export class RefusedInput extends Error {
  constructor(readonly issue: ToolIssue) {
    super(issue.expected);
  }
}

const knownFields = new WeakMap<DtoClass, Map<string, DtoField>>();
const fieldAt = (dto: DtoClass, property: string) =>
  remember(knownFields, dto, () => new Map(fieldsOf(dto).map((f) => [f.property, f]))).get(
    property,
  );

const loadExecutor = lazy(
  () =>
    class extends dtoLibraries().transformer.TransformOperationExecutor {
      constructor(private readonly root: unknown) {
        super(PLAIN_TO_CLASS, { exposeUnsetFields: true });
      }

      // Free-form data is passed on as it is. class-transformer would drop keys such as
      // `constructor` from it, and take quadratic time over the number of its keys.
      override transform(source: unknown, value: unknown, type: unknown, ...rest: unknown[]) {
        const [listType, isMap] = rest;
        const isCollection = isMap === true || listType === Set;
        if ((type === undefined || type === Object) && !isCollection) return value;
        if (type === Map && isRecord(value)) return new Map(Object.entries(value));
        const built = super.transform(source, value, type, ...rest);
        if (isRecord(built)) builtFromArguments.add(built);
        return built;
      }

      override applyCustomTransformations(
        value: unknown,
        dto: DtoClass | undefined,
        property: string,
        source: Source,
      ) {
        const transform: Transform = (given, from) =>
          super.applyCustomTransformations(given, dto, property, from, PLAIN_TO_CLASS);
        const field = dto && fieldAt(dto, property);
        if (!field) return transform(value, source);
        if (value === undefined) return whenAbsent(dto, field, () => transform(value, source));
        if (!field.isTransformed) return value;

        const outcome = transformed(dto, field, value, source, transform);
        if ('value' in outcome) return outcome.value;
        const path = `${pathOf(source, this.root) ?? ''}${pointerTo(field.key)}`;
        throw new RefusedInput(issueAt(path, outcome.expected, source[field.key]));
      }
    },
);

/** Where `plainToInstance` would crash, or unset a field that needs a value, the class's stands. */
function whenAbsent(dto: DtoClass, field: DtoField, transform: () => unknown): unknown {
  const initial = () => (new dto() as Source)[field.property];
  try {
    const value = transform();
    return value === undefined && keepsInitial(field) ? initial() : value;
  } catch {
    return initial();
  }
}

function transformed(
  dto: DtoClass,
  field: DtoField,
  given: unknown,
  source: Source,
  transform: Transform,
): { value: unknown } | { expected: string } {
  const sent = source[field.key];
  const takes = transformInputOf(field)?.type;
  const isForeign =
    takes !== undefined &&
    sent !== null &&
    jsonTypeOf(sent) !== takes.toString().replace('integer', 'number');
  let value: unknown;
  try {
    value = transform(given, source);
  } catch (error) {
    // Any other error is one that the application meant.
    if (!/^(Type|Syntax|Range)Error$/.test(String(Object(error).name))) throw error;
    return {
      expected: isForeign ? String(takes) : `a value that can be read (${messageOf(error)})`,
    };
  }
  // A transform that also takes its own output shows it by leaving the value alone.
  if (isForeign && value !== given) return { expected: String(takes) };
  const text = textInPlaceOf(sent, value, trialOf(dto, field, source));
  return text === undefined ? { value } : { expected: `the string ${preview(text)}` };
}

function pathOf(wanted: object, within: unknown): string | undefined {
  if (within === wanted) return '';
  if (typeof within !== 'object' || within === null) return undefined;
  for (const [key, child] of Object.entries(within)) {
    const rest = pathOf(wanted, child);
    if (rest !== undefined) return pointerTo(key) + rest;
  }
  return undefined;
}

/** Like `plainToInstance`, but it refuses a value that a `@Transform` would misread. */
export function toInstance(dto: DtoClass, plain: unknown): object | RefusedInput {
  // class-transformer deletes a discriminator from the object that it is given.
  const copy = cloneJson(plain);
  try {
    return new (loadExecutor())(copy).transform(undefined, copy, dto) as object;
  } catch (error) {
    if (error instanceof RefusedInput) return error;
    throw error;
  }
}
