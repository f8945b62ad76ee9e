import { getOwn, isRecord } from '../support/objects';
import { keysOfPointer } from './json-schema';

type Source = Record<string, unknown>;

/** A schema and the enclosing ones that can name things, innermost first. */
export interface Scope {
  schema: Source;
  outer?: Scope;
}

export interface Referent {
  target: unknown;
  scope: Scope;
}

export function enterScope(schema: Source, outer: Scope): Scope {
  const namesThings = schema.$id ?? schema.$defs ?? schema.definitions;
  return namesThings && schema !== outer.schema ? { schema, outer } : outer;
}

/**
 * Finds what a `$ref` points to inside the same document; nothing is ever fetched. The nearest
 * match wins, because TypeBox repeats an `$id` each time a recursive type is used.
 */
export function resolveReference(reference: string, from: Scope): Referent | undefined {
  const [id = '', fragment = ''] = reference.split('#');
  for (let scope: Scope | undefined = from; scope; scope = scope.outer) {
    const { schema, outer } = scope;
    if (id === '' && fragment === '' && outer && schema.$id === undefined) continue;
    const base = id === '' ? schema : search(schema, (node) => hasId(node, id));
    const target = base && followFragment(base, fragment);
    if (target !== undefined) return { target, scope };
  }
  return undefined;
}

function hasId(schema: Source, id: string): boolean {
  const own = schema.$id ?? schema.id;
  return typeof own === 'string' && (own.replace(/#$/, '') === id || own.endsWith(`/${id}`));
}

function followFragment(base: Source, fragment: string): unknown {
  if (fragment === '') return base;
  if (!fragment.startsWith('/')) {
    return search(
      base,
      (node) =>
        (node.$anchor ?? node.$dynamicAnchor) === fragment ||
        (node.$id ?? node.id) === `#${fragment}`,
    );
  }
  let node: unknown = base;
  for (const key of keysOfPointer(fragment)) {
    if (typeof node !== 'object' || node === null) return undefined;
    node = getOwn(node as Source, key);
  }
  return node;
}

function search(root: Source, matches: (schema: Source) => boolean): Source | undefined {
  // A Set visits what is added during iteration, which makes this a breadth-first walk.
  const nodes = new Set<object>([root]);
  for (const node of nodes) {
    if (isRecord(node) && matches(node)) return node;
    for (const child of Object.values(node)) {
      if (typeof child === 'object' && child !== null) nodes.add(child);
    }
  }
  return undefined;
}
