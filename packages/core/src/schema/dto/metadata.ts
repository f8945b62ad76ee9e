import 'reflect-metadata';
import { lazy } from '../../support/lazy';
import { remember } from '../../support/objects';
import { SchemaFault } from '../json-schema';

export type DtoClass = new () => object;

/** One class-validator decorator on one field. */
export interface FieldRule {
  type: string;
  name?: string;
  propertyName: string;
  constraints?: unknown[];
  each?: boolean;
  validateIf?: unknown;
}

interface TypeMetadata {
  typeFunction?: () => unknown;
  options?: { discriminator?: { property: string; subTypes: { name: string; value: DtoClass }[] } };
}

interface TransformerStorage {
  findTypeMetadata(dto: DtoClass, field: string): TypeMetadata | undefined;
  findExposeMetadata(dto: DtoClass, field: string): { options?: { name?: string } } | undefined;
  findTransformMetadatas(dto: DtoClass, field: string, direction: number): unknown[];
}

export const PLAIN_TO_CLASS = 0;
export const DESCRIPTION = 'toolwright:description';

/** The user's own copies of the two libraries, loaded when the first DTO is. */
export const dtoLibraries = lazy(() => {
  try {
    return {
      validator: require('class-validator') as typeof import('class-validator'),
      storage: (require('class-transformer/cjs/storage') as Record<string, TransformerStorage>)
        .defaultMetadataStorage as TransformerStorage,
    };
  } catch {
    throw new SchemaFault(
      'a DTO needs two more packages: install class-validator and class-transformer',
    );
  }
});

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
