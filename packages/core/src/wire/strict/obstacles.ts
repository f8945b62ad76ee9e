/** Why a tool cannot be strict, and what its author can do about it. */
export const OBSTACLES = {
  map: [
    'it takes fields whose names are not declared',
    'Declare each field, or take a list of { key, value } objects.',
  ],
  untyped: ['it takes a value of any type', 'Give it a type, or a union of types.'],
  untypedItems: ['its items have no type', 'Give the array an `items` schema.'],
  tuple: ['it is a tuple', 'Take an object with named fields; `bind` passes them by position.'],
  undeclared: ['it requires a field that it does not declare', 'Add the field to `properties`.'],
  conditional: [
    'some of its fields are declared only under a condition',
    'Declare every field in `properties`, or use a union inside a field.',
  ],
  literal: ['it lists an object or an array as an allowed value', 'Describe it by its type.'],
  escape: [
    "an allowed value or a field's name holds a quote, a backslash or a line break",
    'Spell it without that character, such as `13in` for `13"`.',
  ],
  recursion: ['it refers to itself', 'Unroll it to a fixed depth, or take a flat list with ids.'],
  nullOrAbsent: [
    'it is both optional and nullable, and a strict call could not leave it out',
    'Make it either optional or nullable, or give it `default: null` if both mean the same.',
  ],
  ambiguousUnion: [
    'its branches cannot be told apart once their optional fields are sent as null',
    'Give each branch a required field with a constant of its own, such as `kind`.',
  ],
} as const;

/** Something that strict mode cannot express. `path` is a JSON Pointer into the schema. */
export interface Obstacle {
  path: string;
  reason: string;
  fix: string;
}
