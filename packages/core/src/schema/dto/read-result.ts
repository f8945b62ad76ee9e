import type { ValidationError } from 'class-validator';
import { andThen } from '../../support/maybe-async';
import { getOwn, isRecord, remember } from '../../support/objects';
import { issueWithoutValue } from '../explain';
import { SchemaFault } from '../json-schema';
import type { ResultReading } from '../validator';
import { type DtoField, isNested } from './metadata';
import { isMap, isReworded, ResultConverter } from './result-schema';
import { exposedAs } from './to-plain';
import type { DtoClass } from './transformer';
import { errorsOf, toIssues } from './validator';

/** The fields of a class that its rules can judge in a result. */
type Judged = (dto: DtoClass) => DtoField[];

export function readDtoResult(dto: DtoClass): ResultReading {
  const converter = new ResultConverter();
  if (!dto.prototype || converter.fieldsOf(dto).length === 0) {
    throw new SchemaFault(
      `${dto.name || 'the function'} declares no field. Give each field a decorator, such as ` +
        `@IsString() or @Expose(), and compile with experimentalDecorators`,
    );
  }
  const known = new Map<DtoClass, DtoField[]>();
  const judged: Judged = (type) =>
    remember(known, type, () =>
      converter.fieldsOf(type).filter((field) => field.rules.length > 0 && !isReworded(field)),
    );
  return {
    schema: { ...converter.classSchema(dto, ''), $defs: converter.definitions },
    doubts: converter.doubts,
    hasStandIns: true,
    expose: (value, refuse) => exposedAs(dto, value, refuse),
    judge: (json) =>
      andThen(errorsOf(asInstance(dto, json, judged) as object), (errors) =>
        toIssues(ofJudgedFields(errors, judged), '', issueWithoutValue),
      ),
  };
}

/** What class-validator can judge: the JSON under the class, with no default or transform run. */
function asInstance(dto: DtoClass, json: unknown, judged: Judged): unknown {
  if (!isRecord(json)) return json;
  const instance = Object.create(dto.prototype as object) as object;
  for (const field of judged(dto)) {
    const value = restored(field, getOwn(json, field.key), judged);
    Object.defineProperty(instance, field.property, { value, enumerable: true });
  }
  return instance;
}

function restored(field: DtoField, json: unknown, judged: Judged): unknown {
  const { rules, declared, type } = field;
  const { property = '', subTypes } = type?.options?.discriminator ?? {};
  const one = (item: unknown): unknown => {
    if (Array.isArray(item)) return item.map(one);
    const isDate = rules.some(({ name = '' }) => /^(is|min|max)Date$/.test(name));
    if (isDate && typeof item === 'string') return new Date(item);
    const tagged = subTypes?.find(({ name }) => name === Object(item)[property])?.value;
    const nested = tagged ?? declared ?? field.designType;
    const isBuilt = rules.some(isNested) && typeof nested === 'function';
    return isBuilt ? asInstance(nested as DtoClass, item, judged) : item;
  };
  if (!isMap(field) || !isRecord(json)) return one(json);
  return new Map(Object.entries(json).map(([key, item]) => [key, one(item)]));
}

/** A field that a result does not show may have rules too, which its absence would break. */
function ofJudgedFields(errors: ValidationError[], judged: Judged): ValidationError[] {
  return errors.flatMap((error) => {
    const { target, property, children = [] } = error;
    const isItem = Symbol.iterator in Object(target);
    const isShown = (field: DtoField) => field.property === property;
    if (!isItem && !judged(Object(target).constructor as DtoClass).some(isShown)) return [];
    return [{ ...error, children: ofJudgedFields(children, judged) }];
  });
}
