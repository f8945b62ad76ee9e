/** JSON Schema 2020-12. The keywords that the SDK reads are typed; others pass through. */
export interface JsonSchema {
  type?: string | string[];
  description?: string;
  properties?: Record<string, SubSchema>;
  patternProperties?: Record<string, SubSchema>;
  additionalProperties?: SubSchema;
  required?: string[];
  prefixItems?: SubSchema[];
  items?: SubSchema;
  anyOf?: SubSchema[];
  oneOf?: SubSchema[];
  allOf?: SubSchema[];
  enum?: unknown[];
  $ref?: string;
  $defs?: Record<string, SubSchema>;
  [keyword: string]: unknown;
}

/** A schema inside another, where `true` accepts every value and `false` none. */
export type SubSchema = JsonSchema | boolean;

export interface ObjectSchema extends JsonSchema {
  type: 'object';
}
