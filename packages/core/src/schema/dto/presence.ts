import { getOwn } from '../../support/objects';
import { type DtoField, type FieldRule, isConditional, isNested } from './metadata';
import { RULES } from './rules';

const needsValue = ({ name = '' }: FieldRule) =>
  name === 'isDefined' ||
  name === 'isNotEmpty' ||
  (name !== 'isNotIn' && getOwn(RULES, name) !== undefined);

/** Whether class-validator may pass the field when it has no value. */
export function mayBeUnset({ rules, api }: DtoField): boolean {
  if (rules.some(isConditional) || rules.every((rule) => rule.validateIf)) return true;
  return api?.required === false && !rules.some(needsValue);
}

/** Whether Swagger offers `null`, and class-validator may pass it. */
export function takesNull({ rules, api }: DtoField): boolean {
  const refusesNull = (rule: FieldRule) => !rule.validateIf && (needsValue(rule) || isNested(rule));
  return api?.nullable === true && (rules.some(isConditional) || !rules.some(refusesNull));
}

/** class-transformer unsets an `@Expose` field that is absent, whatever the class gave it. */
export const keepsInitial = (field: DtoField) =>
  field.initial !== undefined && !(field.isExposed && mayBeUnset(field));

/** Whether it is kept from the model. */
export const isUnlisted = (field: DtoField) =>
  field.isDropped || (field.isHidden && !isRequired(field));

/** Whether Swagger alone calls it required. A call may still leave it out, as over HTTP. */
export const isAskedFor = ({ rules, api, initial }: DtoField) =>
  rules.length === 0 && api?.required !== false && initial === undefined;

export const isRequired = (field: DtoField) =>
  !field.isDropped && field.initial === undefined && !mayBeUnset(field);
