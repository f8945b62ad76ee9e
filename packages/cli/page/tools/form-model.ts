export interface Schema {
  type?: string | string[];
  description?: string;
  default?: unknown;
  const?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  prefixItems?: Schema[];
  $ref?: string;
  $defs?: Record<string, Schema>;
}

/** What has been typed, by JSON Pointer. A list holds its length, and an unfolded object ''. */
export type Draft = ReadonlyMap<string, string>;

interface Slot {
  name: string;
  pointer: string;
  isRequired: boolean;
}

export type Field = Slot & { schema: Schema } & (
    | { kind: 'text' | 'number' | 'json' | 'folded' }
    | { kind: 'choice'; options: unknown[] }
    | { kind: 'object' | 'list'; children: Field[] }
  );

/** Deeper values, which a recursive schema has without end, are typed as JSON. */
const MAX_DEPTH = 4;

/** The form for a tool's arguments, with as many items in each list as the draft has. */
export function formOf(root: Schema, draft: Draft): Field {
  function fieldOf(given: Schema, slot: Slot, depth: number): Field {
    const schema = simplify(given, root);
    const field = { ...slot, schema };
    const options = optionsOf(schema);
    if (options) return { ...field, kind: 'choice', options };

    const [type, another] = [schema.type ?? (schema.properties && 'object')]
      .flat()
      .filter((one) => one !== 'null');
    if (another || depth > MAX_DEPTH) return { ...field, kind: 'json' };
    if (type === 'string') return { ...field, kind: 'text' };
    if (type === 'number' || type === 'integer') return { ...field, kind: 'number' };

    const child = (name: string, inner: Schema, isRequired: boolean) => {
      const pointer = pointerTo(slot.pointer, name);
      return fieldOf(inner, { name, pointer, isRequired }, depth + 1);
    };
    const properties = Object.entries(schema.properties ?? {});
    if (type === 'object' && (properties.length > 0 || depth === 0)) {
      // Types that refer to each other would unfold into thousands of fields.
      if (!slot.isRequired && !draft.has(slot.pointer)) return { ...field, kind: 'folded' };
      const required = new Set(schema.required);
      const children = properties.map(([name, inner]) => child(name, inner, required.has(name)));
      return { ...field, kind: 'object', children };
    }
    const { items } = schema;
    if (type !== 'array' || !items || schema.prefixItems) return { ...field, kind: 'json' };
    const length = Number(draft.get(slot.pointer) ?? 0);
    const children = Array.from({ length }, (_, at) => child(String(at), items, true));
    return { ...field, kind: 'list', children };
  }
  return fieldOf(root, { name: 'arguments', pointer: '', isRequired: true }, 0);
}

/** Follows a reference, joins an intersection and drops "or null", where that leaves one shape. */
function simplify(schema: Schema, root: Schema, hops = 0): Schema {
  const { $ref, allOf = [], ...own } = Object(schema) as Schema;
  const parts = [...allOf];
  if ($ref) parts.push(root.$defs?.[$ref.replace('#/$defs/', '')] ?? {});
  const branches = (own.anyOf ?? own.oneOf)?.filter(({ type }) => type !== 'null');
  if (branches?.length === 1) parts.push(...branches);
  if (parts.length === 0 || hops > MAX_DEPTH) return own;

  return [...parts.map((part) => simplify(part, root, hops + 1)), own].reduce((all, part) => ({
    ...all,
    ...part,
    ...(all.properties && { properties: { ...all.properties, ...part.properties } }),
    required: [...(all.required ?? []), ...(part.required ?? [])],
  }));
}

function optionsOf(schema: Schema): unknown[] | undefined {
  if (schema.const !== undefined) return [schema.const];
  if (schema.enum) return schema.enum;
  if (schema.type === 'null') return [null];
  if (schema.type === 'boolean') return [true, false];
  const options = (schema.anyOf ?? schema.oneOf)?.map(optionsOf);
  return options?.every(Boolean) ? options.flat() : undefined;
}

export const childrenOf = (field: Field) => ('children' in field ? field.children : []);

export const pointerTo = (parent: string, name: string) =>
  `${parent}/${name.replaceAll('~', '~0').replaceAll('/', '~1')}`;
