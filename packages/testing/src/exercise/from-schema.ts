import {
  canonicalJson,
  type Definitions,
  type JsonSchema,
  jsonTypeOf,
  refTarget,
  type SubSchema,
  toArray,
} from '../../../core/src';
import { lists, objects } from './collections';
import { numbers } from './numbers';
import { strings } from './strings';
import { either, inTurns, leaf, pickFrom, type Rules, stated, type Values } from './values';

/** Past either of these, only what is required is made. */
const FULL_DEPTH = 10;
const FULL_PARTS = 2000;
const MAX_CHOICES = 64;
/** How often a definition may stand within itself. */
const MAX_NESTING = 2;
const MAX_ENUM_EDGES = 12;

const TYPE_HINTS = Object.entries({
  object: /^(properties|required|(additional|pattern|min|max)Properties)$/,
  array: /^(items|(prefix|min|max)Items|contains)$/,
  string: /^(pattern|format|(min|max)Length)$/,
  number: /^(minimum|maximum|exclusiveM..imum|multipleOf)$/,
});

/** One way to satisfy some schemas, and the references that led to it. */
interface Choice {
  rules: Rules;
  followed: readonly string[];
}

/** Values for a normalised JSON Schema, or undefined if it admits none that can be made. */
export function valuesFor(root: JsonSchema, seed: number): Values | undefined {
  let made = 0;

  function valuesOf(schemas: SubSchema[], followed: readonly string[], depth: number) {
    const isLean = depth > 1 && (depth > FULL_DEPTH || made++ > FULL_PARTS);
    const found: Values[] = [];
    for (const choice of choicesOf(schemas, { rules: [], followed }, root.$defs ?? {})) {
      const values = valuesOfChoice(choice, depth, isLean);
      if (values) found.push(withExamples(values, choice.rules));
      if (isLean && values) break;
    }
    return either(found);
  }

  function valuesOfChoice({ rules, followed }: Choice, depth: number, isLean: boolean) {
    const types = typesOf(rules);
    const members = membersOf(rules, types);
    if (members) return ofMembers(members);
    const parts = {
      isLean,
      valuesOf: (schemas: SubSchema[]): Values | undefined =>
        valuesOf(schemas, followed, depth + 1),
    };
    const ofType = (type: string): Values | undefined => {
      if (type === 'object') return objects(rules, parts);
      if (type === 'array') return lists(rules, parts);
      if (type === 'string') return strings(rules, seed);
      if (type === 'boolean') return leaf(true, [false, true]);
      return type === 'null' ? leaf(null, [null]) : numbers(rules, type === 'integer');
    };
    if (!types) return leaf('text', ['', 0, null, '😀', false, [], {}, [1, 'a'], { a: 1 }]);
    return either(types.flatMap((type) => ofType(type) ?? []));
  }

  return valuesOf([root], [], 0);
}

function choicesOf(schemas: SubSchema[], start: Choice, definitions: Definitions): Choice[] {
  const add = (choice: Choice, schema: SubSchema): Choice[] => {
    if (typeof schema === 'boolean') return schema ? [choice] : [];
    const { $ref, allOf = [], anyOf, oneOf, not } = schema;
    if (not !== undefined && not !== false && Object.keys(not as object).length === 0) return [];
    if (choice.followed.filter((one) => one === $ref).length >= MAX_NESTING) return [];
    const followed = $ref === undefined ? choice.followed : [...choice.followed, $ref];
    const always = [refTarget(schema, definitions) ?? true, ...allOf];
    const conditional = schema.if !== undefined && [
      { allOf: [schema.if, schema.then ?? true] as SubSchema[] },
      (schema.else ?? true) as SubSchema,
    ];
    let choices = choicesOf(always, { rules: [...choice.rules, schema], followed }, definitions);
    for (const branches of [anyOf, oneOf, conditional]) {
      if (!branches) continue;
      choices = thinned(choices.flatMap((one) => branches.flatMap((branch) => add(one, branch))));
    }
    return choices;
  };
  return schemas.reduce(
    (choices, next) => thinned(choices.flatMap((one) => add(one, next))),
    [start],
  );
}

/** Keeps both ends, as the last member of a union is the one that code forgets. */
function thinned<T>(all: T[], most = MAX_CHOICES): T[] {
  return all.length <= most ? all : [...all.slice(0, most - 1), ...all.slice(-1)];
}

/** Undefined where anything goes. */
function typesOf(rules: Rules): string[] | undefined {
  const lists = stated<string | string[]>(rules, 'type').map(toArray);
  if (lists.length > 0) {
    return [...new Set(lists.flat())].filter((type) => lists.every((list) => admits(list, type)));
  }
  const keywords = rules.flatMap((rule) => Object.keys(rule));
  const hinted = TYPE_HINTS.filter(([, hint]) => keywords.some((keyword) => hint.test(keyword)));
  return hinted.length > 0 ? hinted.map(([type]) => type) : undefined;
}

const admits = (types: readonly string[], type: string) =>
  types.includes(type) || (type === 'integer' && types.includes('number'));

const typeOf = (value: unknown) => (Number.isInteger(value) ? 'integer' : jsonTypeOf(value));

function membersOf(rules: Rules, types: string[] | undefined): unknown[] | undefined {
  const [first, ...others] = [
    ...stated(rules, 'const').map((value) => [value]),
    ...stated<unknown[]>(rules, 'enum'),
  ];
  const sets = others.map((members) => new Set(members.map(canonicalJson)));
  return first?.filter(
    (value) =>
      (!types || admits(types, typeOf(value))) &&
      sets.every((set) => set.has(canonicalJson(value))),
  );
}

function ofMembers(members: unknown[]): Values | undefined {
  if (members.length === 0) return undefined;
  const edges = [members[0], members.at(-1), ...members.slice(1, MAX_ENUM_EDGES - 1)];
  return leaf(members[0], edges, pickFrom(members));
}

/** A schema's own examples may meet rules that it does not state. */
function withExamples(values: Values, rules: Rules): Values {
  const given = [
    ...stated(rules, 'default'),
    ...stated(rules, 'examples').flatMap((one) => toArray(one)),
  ];
  const examples = given.filter((one) => jsonTypeOf(one) === jsonTypeOf(values.plain));
  if (examples.length === 0) return values;
  return {
    ...values,
    edges: [...values.edges, ...examples],
    loneEdges: inTurns([values.loneEdges, examples]),
  };
}
