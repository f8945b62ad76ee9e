import 'reflect-metadata';
import { lazy } from '../../support/lazy';
import { remember } from '../../support/objects';
import { messageOf } from '../../support/text';
import { SchemaFault } from '../json-schema';
import { dtoLibraries } from './libraries';
import { whyUnseen } from './other-copies';
import { type ApiProperty, apiPropertiesOf, isApiHidden } from './swagger';
import { CLASS_TO_PLAIN, type DtoClass, PLAIN_TO_CLASS, type TypeMetadata } from './transformer';

/** One class-validator decorator on one field. */
export interface FieldRule {
  type: string;
  name?: string;
  target: unknown;
  propertyName: string;
  constraints?: unknown[];
  constraintCls?: unknown;
  each?: boolean;
  validateIf?: unknown;
}

export const DESCRIPTION = 'toolwright:description';

export interface DtoField {
  /** The name on the class. */
  property: string;
  /** The name in JSON. */
  key: string;
  /** For messages: `Order.lines`. */
  label: string;
  rules: FieldRule[];
  type: TypeMetadata | undefined;
  /** The class that `@Type` gives. */
  declared: unknown;
  /** Its `@Type` reads the object to choose a class, so `declared` is at most one of them. */
  isTypeChosen: boolean;
  /** TypeScript's type, under `emitDecoratorMetadata`. */
  designType: unknown;
  api: ApiProperty | undefined;
  description: string | undefined;
  initial: unknown;
  isTransformed: boolean;
  isExposed: boolean;
  /** class-transformer drops what is sent for it, as it is excluded or has only a getter. */
  isDropped: boolean;
  /** Swagger keeps it out of requests. */
  isHidden: boolean;
}

/** The name in JSON of a field of `dto`, which `@Expose({ name })` may change. */
export function jsonKeyOf(dto: DtoClass, property: string): string {
  return dtoLibraries().storage.findExposeMetadata(dto, property)?.options?.name ?? property;
}

export function rulesOf(dto: DtoClass): FieldRule[] {
  const store = dtoLibraries().validator.getMetadataStorage();
  return store.getTargetValidationMetadatas(dto, '', false, false);
}

/**
 * The fields that class-validator checks, then those that only Swagger describes. Those of a result
 * also take in what `@Expose` names, and are dropped, hidden or transformed on their way out.
 */
export function fieldsOf(dto: DtoClass, direction = PLAIN_TO_CLASS): DtoField[] {
  const isResult = direction === CLASS_TO_PLAIN;
  const { transformer, storage } = dtoLibraries();
  const unseen = whyUnseen(dto, storage);
  if (unseen) throw new SchemaFault(unseen);

  const apis = apiPropertiesOf(dto);
  const byProperty = new Map<string, FieldRule[]>();
  for (const rule of rulesOf(dto)) remember(byProperty, rule.propertyName, () => []).push(rule);
  const oneWay = isResult ? 'writeOnly' : 'readOnly';
  for (const [name, api] of apis) if (!api[oneWay]) remember(byProperty, name, () => []);
  const exposed = isResult ? storage.getExposedProperties(dto, direction) : [];
  for (const name of exposed) remember(byProperty, name, () => []);
  const initial = byProperty.size > 0 && !isResult ? initialValuesOf(dto) : {};
  const executor = new transformer.TransformOperationExecutor(direction, {});

  const fields = Array.from(byProperty, ([property, rules]): DtoField => {
    const [key, api] = [jsonKeyOf(dto, property), apis.get(property)];
    const type = storage.findTypeMetadata(dto, property);
    const noted = (name: string): unknown => Reflect.getMetadata(name, dto.prototype, property);
    const accessor = Object.getOwnPropertyDescriptor(dto.prototype, property);
    const declarers = rules.map(({ target }) => target as object);
    const read = isResult ? property : key;
    const isTaken = executor.getKeys(dto, { [read]: true }, false).includes(read);
    return {
      property,
      key,
      label: `${dto.name}.${property}`,
      rules,
      type,
      ...declaredBy(type),
      designType: noted('design:type'),
      api,
      description: (noted(DESCRIPTION) as string | undefined) ?? api?.description,
      initial: accessor && !accessor.set ? undefined : initial[property],
      isTransformed: storage.findTransformMetadatas(dto, property, direction).length > 0,
      isExposed: storage.findExposeMetadata(dto, property) !== undefined,
      isDropped: !isTaken || (!isResult && accessor !== undefined && !accessor.set),
      isHidden: api?.[oneWay] === true || isApiHidden(dto, property, declarers),
    };
  });
  // A field with no rule is taken only because the application's API offers it.
  return fields.filter((field) => field.rules.length > 0 || !(field.isHidden || field.isDropped));
}

function declaredBy(type: TypeMetadata | undefined): Pick<DtoField, 'declared' | 'isTypeChosen'> {
  if (!type?.typeFunction) return { declared: type?.reflectedType, isTypeChosen: false };
  // Its parameters do not tell, since `@Type((type) => Line)` is a common way to write a fixed one.
  let isTypeChosen = false;
  const read = () => ((isTypeChosen = true), {});
  const options = Object.defineProperties({}, { object: { get: read }, newObject: { get: read } });
  try {
    const declared = type.typeFunction(options);
    return { declared, isTypeChosen };
  } catch (error) {
    if (!isTypeChosen) throw error;
    return { declared: undefined, isTypeChosen };
  }
}

function initialValuesOf(dto: DtoClass): Record<string, unknown> {
  try {
    return new dto() as Record<string, unknown>;
  } catch (error) {
    throw new SchemaFault(`${dto.name} cannot be built without arguments (${messageOf(error)})`);
  }
}

/** class-validator 0.14.0 gives `@IsOptional` no name, so it is known by its condition. */
const optionalCondition = lazy(() => {
  class Probe {}
  dtoLibraries().validator.IsOptional()(Probe.prototype, 'probe');
  return String(rulesOf(Probe)[0]?.constraints?.[0]);
});

export const isConditional = (rule: FieldRule) => rule.type === 'conditionalValidation';
export const isNested = (rule: FieldRule) => rule.type === 'nestedValidation';
export const isOptional = (rule: FieldRule) =>
  isConditional(rule) &&
  (rule.name === 'isOptional' || String(rule.constraints?.[0]) === optionalCondition());
export const hasOwnCondition = (rule: FieldRule) =>
  rule.validateIf !== undefined || (isConditional(rule) && !isOptional(rule));
