import 'reflect-metadata';
import { getOwn } from '../../support/objects';
import type { DtoClass } from './transformer';

/** The options of `@ApiProperty`, as Swagger stores them. Its compiler plugin writes the same. */
export interface ApiProperty {
  type?: unknown;
  isArray?: boolean;
  required?: unknown;
  nullable?: boolean;
  readOnly?: boolean;
  description?: string;
  [keyword: string]: unknown;
}

const PROPERTY = 'swagger/apiModelProperties';
const PROPERTY_NAMES = 'swagger/apiModelPropertiesArray';
const HIDDEN = 'swagger/apiModelPropertyHidden';
const FACTORY = '_OPENAPI_METADATA_FACTORY';

type Compiled = { [FACTORY]?: () => Record<string, ApiProperty> };

const compiledFields = (dto: object) =>
  (Object.hasOwn(dto, FACTORY) && (dto as Compiled)[FACTORY]?.()) || {};

/** What the application's OpenAPI document says of each field, inherited ones included. */
export function apiPropertiesOf(dto: DtoClass): Map<string, ApiProperty> {
  let compiled: Record<string, ApiProperty> = {};
  for (let type: object | null = dto; type; type = Object.getPrototypeOf(type) as object | null) {
    compiled = { ...compiledFields(type), ...compiled };
  }
  const listed = (Reflect.getMetadata(PROPERTY_NAMES, dto.prototype) ?? []) as string[];
  const names = [...listed.map((name) => name.slice(1)), ...Object.keys(compiled)];
  return new Map(
    names.map((name) => {
      const inferred = getOwn(compiled, name);
      const written = Reflect.getMetadata(PROPERTY, dto.prototype, name) as ApiProperty | undefined;
      // Where no type was written, Swagger notes `design:type`, which says less than the plugin.
      const isVague = [undefined, Object, Array].some((type) => type === written?.type);
      return [
        name,
        { ...inferred, ...written, ...(isVague && inferred && { type: inferred.type }) },
      ];
    }),
  );
}

/** Before Swagger 12, `@ApiHideProperty` notes nothing, and only the plugin's silence shows it. */
export function isApiHidden(dto: DtoClass, property: string, declarers: object[]): boolean {
  if (Reflect.getMetadata(HIDDEN, dto.prototype, property)) return true;
  const isCompiled = (type: object) => Object.keys(compiledFields(type)).length > 0;
  return declarers.some(isCompiled) && !apiPropertiesOf(dto).has(property);
}
