import 'reflect-metadata';
import { remember } from '../../support/objects';
import { SchemaFault } from '../json-schema';
import { dtoLibraries } from './libraries';
import { whyUnseen } from './other-copies';
import { type DtoClass, PLAIN_TO_CLASS, type TypeMetadata } from './transformer';

/** One class-validator decorator on one field. */
export interface FieldRule {
  type: string;
  name?: string;
  propertyName: string;
  constraints?: unknown[];
  each?: boolean;
  validateIf?: unknown;
}

export const DESCRIPTION = 'toolwright:description';

export interface DtoField {
  /** The name on the class. */
  property: string;
  /** The name in JSON. */
  key: string;
  rules: FieldRule[];
  type: TypeMetadata | undefined;
  isTransformed: boolean;
  description: string | undefined;
}

/** The name in JSON of a field of `dto`, which `@Expose({ name })` may change. */
export function jsonKeyOf(dto: DtoClass, property: string): string {
  return dtoLibraries().storage.findExposeMetadata(dto, property)?.options?.name ?? property;
}

export function fieldsOf(dto: DtoClass): DtoField[] {
  const { validator, storage } = dtoLibraries();
  const unseen = whyUnseen(dto, storage);
  if (unseen) throw new SchemaFault(unseen);
  const all = validator.getMetadataStorage().getTargetValidationMetadatas(dto, '', false, false);
  const byProperty = new Map<string, FieldRule[]>();
  for (const rule of all) remember(byProperty, rule.propertyName, () => []).push(rule);

  return Array.from(byProperty, ([property, rules]) => ({
    property,
    key: jsonKeyOf(dto, property),
    rules,
    type: storage.findTypeMetadata(dto, property),
    isTransformed: storage.findTransformMetadatas(dto, property, PLAIN_TO_CLASS).length > 0,
    description: Reflect.getMetadata(DESCRIPTION, dto.prototype, property) as string | undefined,
  }));
}
