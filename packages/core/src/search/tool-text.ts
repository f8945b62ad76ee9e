import { conjunctsOf, type ObjectSchema, type SubSchema } from '../schema/json-schema';

/** What searching needs to know of a tool. */
export interface SearchableTool {
  readonly name: string;
  readonly description: string;
  readonly tags: readonly string[];
  readonly paramsJsonSchema: ObjectSchema;
}

/** Fields below this depth describe a data model that many tools share, and not one tool. */
const MAX_DEPTH = 3;

/** The searchable text of a tool. Its name and description stand twice, to count double. */
export function textOfTool({ name, description, tags, paramsJsonSchema }: SearchableTool): string {
  const labels = [...tags];
  const notes: string[] = [];
  const choices: unknown[] = [];

  // A Map visits what is added during iteration, so this walk is breadth-first and ends on cycles.
  const depths = new Map<SubSchema, number>([[paramsJsonSchema, 0]]);
  for (const [schema, depth] of depths) {
    if (typeof schema === 'boolean') continue;
    if (typeof schema.description === 'string') notes.push(schema.description);
    choices.push(schema.enum, schema.const);

    const { anyOf = [], oneOf = [], prefixItems = [], items = true } = schema;
    const conjuncts = conjunctsOf(schema, paramsJsonSchema.$defs ?? {});
    for (const part of [...conjuncts, ...anyOf, ...oneOf, ...prefixItems, items]) {
      if (!depths.has(part)) depths.set(part, depth);
    }
    if (depth === MAX_DEPTH) continue;
    for (const [label, field] of Object.entries(schema.properties ?? {})) {
      labels.push(label);
      if (!depths.has(field)) depths.set(field, depth + 1);
    }
  }

  const words = choices.flat().filter((choice) => typeof choice === 'string');
  return [name, name, description, description, ...labels, ...notes, ...words].join(' ');
}
