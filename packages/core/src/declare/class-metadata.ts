// A standard decorator of a method is not shown its class, only the class's metadata. That inherits
// from the parent's as a prototype does, so notes on it are read as those on a prototype are.
import { ownValue } from './notes';

// Without this symbol, TypeScript gives decorators no metadata. Other compilers assume this value.
const symbols = Symbol as { metadata?: symbol };
if (!symbols.metadata) Reflect.set(Symbol, 'metadata', Symbol.for('Symbol.metadata'));

/** The metadata of the class whose prototype this is, or an empty object. */
export function metadataOf(prototype: object): object {
  const type = Object(ownValue(prototype, 'constructor')) as { prototype?: object };
  if (type.prototype !== prototype) return {};
  return Object(Reflect.get(type, symbols.metadata as symbol)) as object;
}
