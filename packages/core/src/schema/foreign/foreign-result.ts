import type { ToolIssue } from '../../types/tool-return';
import { explain } from '../explain';
import { asObject, type JsonSchema, SchemaFault } from '../json-schema';
import { drop, loosen } from '../loosen';
import { Matcher } from '../matcher';
import { ForeignSchema } from './foreign-schema';

/** Another system's schema of its results. */
export interface ForeignResult {
  jsonSchema: JsonSchema;
  issuesOf(value: unknown): ToolIssue[];
}

/** Gives nothing for a schema that cannot be used at all. */
export function readForeignResult(source: Record<string, unknown>): ForeignResult | undefined {
  try {
    const { shown, checked } = new ForeignSchema(source).read();
    // To JSON Schema a format is a remark, and no reason to throw away a tool's work.
    const hasFormat = (part: JsonSchema) => 'format' in part;
    const schema = loosen(checked, hasFormat, (copy) => drop(copy, 'format'));
    const matcher = new Matcher(schema);
    const hasDefinitions = Object.keys(shown.definitions).length > 0;
    return {
      jsonSchema: { ...asObject(shown.root), ...(hasDefinitions && { $defs: shown.definitions }) },
      issuesOf: (value) => explain(matcher, schema.root, value),
    };
  } catch (error) {
    if (error instanceof SchemaFault) return undefined;
    throw error;
  }
}
