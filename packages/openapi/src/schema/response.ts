import { type JsonSchema, readForeignResult } from '../../../core/src';
import { preferred } from '../document/body';
import type { Part } from '../document/part';
import { isSwagger } from '../document/version';
import { OpenApiError } from '../errors';
import type { SchemaConverter, Uses } from './converter';

/** What an operation says of the JSON that a success gives. A broken part gives nothing. */
export function responseSchema(
  operation: Part,
  converter: SchemaConverter,
): JsonSchema | undefined {
  try {
    const uses: Uses = new Set();
    const schemas = successSchemas(operation).map((part) => converter.argument(part, uses));
    const distinct = [...new Map(schemas.map((one) => [JSON.stringify(one), one])).values()];
    if (distinct.length === 0) return undefined;
    const root = distinct.length > 1 ? { anyOf: distinct } : distinct[0];
    return readForeignResult({ ...root, $defs: converter.definitionsFor(uses) })?.jsonSchema;
  } catch (error) {
    if (error instanceof OpenApiError) return undefined;
    throw error;
  }
}

/** `default` mostly describes errors, so it counts only where no success is listed. */
function successSchemas(operation: Part): Part[] {
  const responses = operation.get('responses');
  const successes = responses.entries().filter(([status]) => /^2(\d\d|XX)$/i.test(status));
  const parts = successes.length > 0 ? successes.map(([, one]) => one) : [responses.get('default')];
  return parts.flatMap((part) => jsonSchemaOf(part.resolved()) ?? []).filter((one) => one.exists);
}

function jsonSchemaOf(response: Part): Part | undefined {
  if (isSwagger(response)) {
    return response.get('schema').get('type').value === 'file' ? undefined : response.get('schema');
  }
  const content = response.get('content');
  const offered = Object.keys(content.record()).filter((type) => /json\s*(;|$)|^\*/i.test(type));
  return offered.length > 0 ? content.get(preferred(offered)).resolved().get('schema') : undefined;
}
