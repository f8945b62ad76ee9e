import { childSchema, type SubSchema } from '../../../core/src';
import { distinct, fastCheck, inTurns, range, type Rules, stated, type Values } from './values';

/** What a list or an object needs in order to fill its parts. */
export interface Parts {
  valuesOf(schemas: SubSchema[]): Values | undefined;
  /** Leave out all that may be left out, so that a vast or recursive schema comes to an end. */
  isLean: boolean;
}

const MAX_LONG_LIST = 100;
const ABSENT = Symbol('absent');

const nth = (list: readonly unknown[], at: number) => list[at % list.length];

function partOf(rules: Rules, key: string | number, parts: Parts, more: SubSchema[] = []) {
  return parts.valuesOf([...rules.map((rule) => childSchema(rule, key) ?? true), ...more]);
}

export function lists(rules: Rules, parts: Parts): Values | undefined {
  const contains = stated<SubSchema>(rules, 'contains');
  const [least, stop] = range(rules, 'minItems', 'maxItems', contains.length > 0 ? 1 : 0);
  const fixed = Math.max(0, ...stated<unknown[]>(rules, 'prefixItems').map(({ length }) => length));
  let most = parts.isLean ? least : stop;
  // One for each fixed position, and the last for all that follow.
  const items: Values[] = [];
  while (items.length <= fixed && items.length < most) {
    const item = partOf(rules, items.length, parts, items.length === fixed ? contains : []);
    if (item) items.push(item);
    else most = items.length;
  }
  if (least > most) return undefined;

  const itemAt = (at: number) => items[Math.min(at, items.length - 1)] as Values;
  const within = (length: number) => Math.min(Math.max(length, least), most);
  const isUnique = stated(rules, 'uniqueItems').includes(true);
  const finish = (list: unknown[]) => {
    if (!isUnique) return list;
    const spare = items.at(-1)?.edges ?? [];
    return distinct([...list, ...spare]).slice(0, list.length);
  };
  const listOf = (length: number, pick: (item: Values, at: number) => unknown) =>
    finish(Array.from({ length: within(length) }, (_, at) => pick(itemAt(at), at)));
  const plainOf = (length: number) => listOf(length, ({ plain }) => plain);

  const usual = Math.max(items.length, 1);
  const lengths = [
    listOf(0, ({ edges }) => edges[0]),
    plainOf(usual + 1),
    listOf(most <= MAX_LONG_LIST ? most : usual + 4, ({ edges }, at) => nth(edges, at)),
  ];
  const count = Math.max(0, ...items.map(({ edges }) => edges.length));
  const together = Array.from({ length: count }, (_, turn) =>
    listOf(usual, ({ edges }) => nth(edges, turn)),
  );
  const alone = items.map(({ loneEdges }, place) =>
    loneEdges.map((edge) => listOf(usual, ({ plain }, at) => (at === place ? edge : plain))),
  );
  const fc = fastCheck();
  const random = fc
    .integer({ min: least, max: within(Math.max(usual, least) + 3) })
    .chain((length) => fc.tuple(...Array.from({ length }, (_, at) => itemAt(at).random)));
  return {
    plain: plainOf(usual),
    edges: inTurns([lengths, together]),
    loneEdges: inTurns([lengths, ...alone]),
    random: random.map(finish),
  };
}

interface Field extends Values {
  name: string;
  isRequired: boolean;
}

export function objects(rules: Rules, parts: Parts): Values | undefined {
  const [least, most] = range(rules, 'minProperties', 'maxProperties');
  const fields = fieldsOf(rules, parts, least);
  if (!fields) return undefined;
  const needs = stated<Record<string, string[]>>(rules, 'dependentRequired').flatMap((one) =>
    Object.entries(one),
  );
  const objectFrom = (values: unknown[]) => {
    const chosen = new Map(fields.map(({ name }, at) => [name, values[at]]));
    for (const [name, value] of chosen) if (value === ABSENT) chosen.delete(name);
    for (const { name, plain } of fields) {
      const isNeeded = needs.some(([by, names]) => chosen.has(by) && names.includes(name));
      if (!chosen.has(name) && (isNeeded || chosen.size < least)) chosen.set(name, plain);
    }
    for (const { name, isRequired } of fields)
      if (chosen.size > most && !isRequired) chosen.delete(name);
    return Object.fromEntries(chosen);
  };
  const objectOf = (pick: (field: Field) => unknown) => objectFrom(fields.map(pick));

  const bare = objectOf(({ isRequired, edges }) => (isRequired ? edges[0] : ABSENT));
  const plainAndBare = objectOf(({ isRequired, plain }) => (isRequired ? plain : ABSENT));
  const plain = objectOf((field) => field.plain);
  const count = Math.max(0, ...fields.map(({ edges }) => edges.length));
  const together = Array.from({ length: count }, (_, turn) =>
    objectOf((field) => (turn < field.edges.length ? field.edges[turn] : field.plain)),
  );
  const alone = fields.map((varied) =>
    [...(varied.isRequired ? [] : [ABSENT]), ...varied.loneEdges]
      .slice(0, 1000 / fields.length + 2)
      .map((edge) => objectOf((field) => (field === varied ? edge : field.plain))),
  );
  const fc = fastCheck();
  const random = fields.map((field) =>
    field.isRequired ? field.random : fc.option(field.random, { nil: ABSENT, freq: 3 }),
  );
  return {
    plain,
    edges: [...distinct([bare, plainAndBare, plain]), ...together],
    loneEdges: [plainAndBare, ...inTurns(alone)],
    random: fc.tuple(...random).map(objectFrom),
  };
}

/** Undefined if a required field can have no value. */
function fieldsOf(rules: Rules, parts: Parts, least: number): Field[] | undefined {
  const required = new Set(stated<string[]>(rules, 'required').flat());
  const declared = stated<object>(rules, 'properties').flatMap((fields) => Object.keys(fields));
  const names = new Set([...declared, ...required]);
  if (!parts.isLean || least > 0)
    for (const name of freeNames(rules, parts, names.size, least)) names.add(name);

  const fields: Field[] = [];
  for (const name of names) {
    const isRequired = required.has(name);
    if (parts.isLean && !isRequired && least <= required.size) continue;
    const values = partOf(rules, name, parts);
    if (values) fields.push({ ...values, name, isRequired });
    else if (isRequired) return undefined;
  }
  return fields;
}

/** Keys for an object that is a map. One with named fields gets none unless it asks for them. */
function freeNames(rules: Rules, parts: Parts, named: number, least: number): string[] {
  const patterns = stated<object>(rules, 'patternProperties').flatMap((one) => Object.keys(one));
  const others = stated<SubSchema>(rules, 'additionalProperties');
  const isTyped = others.some((schema) => Object.keys(schema).length > 0);
  if (patterns.length === 0 && !isTyped && named >= Math.max(least, 1)) return [];
  const kinds = patterns.length > 0 ? patterns.map((pattern) => ({ pattern })) : [{}];
  return kinds.flatMap((kind) => {
    const keys = parts.valuesOf([
      { type: 'string', ...kind },
      ...stated<SubSchema>(rules, 'propertyNames'),
    ]);
    const filled = keys ? distinct([keys.plain, ...keys.edges]).filter(Boolean) : [];
    return filled.slice(0, Math.max(2, least)) as string[];
  });
}
