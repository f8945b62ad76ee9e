import { isRecord, mapValues, remember, setOwn } from '../../support/objects';
import { UNREADABLE_TRANSFORMER } from './libraries';
import { whyUnseen } from './other-copies';
import {
  builtFromArguments,
  CLASS_TO_PLAIN,
  type DtoClass,
  findTransformer,
  hasNotesOn,
  type TransformerBuild,
  type TypeMetadata,
} from './transformer';

type Source = Record<string, unknown>;

/** For each class, the library that has rules for it, why they cannot be read, or `false`. */
const rulings = new WeakMap<DtoClass, TransformerBuild | string | false>();

function rulingOn(type: unknown): TransformerBuild | string | false {
  if (typeof type !== 'function' || !type.prototype) return false;
  return remember(rulings, type as DtoClass, () => {
    const build = findTransformer();
    if (build === 'unreadable') return UNREADABLE_TRANSFORMER;
    if (build === 'absent') return whyUnseen(type as DtoClass) ?? false;
    const storage = build.defaultMetadataStorage;
    const unseen = whyUnseen(type as DtoClass, storage);
    return unseen ?? (hasNotesOn(storage, type as DtoClass) && build);
  });
}

function classOf(value: object): unknown {
  const prototype = Object.getPrototypeOf(value) as object | null;
  if (prototype === null || Object.getPrototypeOf(prototype) === null) return undefined;
  // Dates, errors and collections have a rendering of their own.
  const isBuiltIn = /^.object (Date|Error|RegExp|Number|Boolean).$/.test(
    Object.prototype.toString.call(value),
  );
  return isBuiltIn || Symbol.iterator in value ? undefined : prototype.constructor;
}

/**
 * The fields of an instance that class-transformer's rules let out, or `undefined` if it has no such
 * rules. `instanceToPlain` would also reword the values in them, and write to the instance.
 */
export function exposedFieldsOf(value: object, refuse: (why: string) => Error): unknown {
  const type = classOf(value);
  return rulingOn(type) ? new Exposer(refuse).expose(value as Source, type as DtoClass) : undefined;
}

class Exposer {
  readonly #open = new Set<object>();

  constructor(private readonly refuse: (why: string) => Error) {}

  expose(value: Source, type: DtoClass): unknown {
    const build = rulingOn(type);
    if (typeof build === 'string') throw this.refuse(`withheld: ${build}`);
    if (!build) return value;
    if (this.#open.has(value)) throw this.refuse('part of a cycle');

    this.#open.add(value);
    const plain =
      typeof value.toJSON === 'function'
        ? withoutHidden(build, type, (value.toJSON as () => unknown).call(value))
        : this.#fields(build, type, value);
    this.#open.delete(value);
    return plain;
  }

  #fields(build: TransformerBuild, type: DtoClass, value: Source): Source {
    const storage = build.defaultMetadataStorage;
    // A subclass may hide more than the class that `@Type` names.
    const own = (classOf(value) ?? type) as DtoClass;
    const plain: Source = {};
    for (const key of keysOf(build, type, value)) {
      const exposed = storage.findExposeMetadata(type, key);
      if (own !== type && !keysOf(build, own, { [key]: true }).includes(key)) continue;
      const field = value[key];
      const read: unknown = exposed && typeof field === 'function' ? field.call(value) : field;
      const shown = transformed(build, type, value, key, read);
      const typed = this.#typed(shown, storage.findTypeMetadata(type, key), value, key);
      setOwn(plain, exposed?.options?.name ?? key, typed);
    }
    return plain;
  }

  /** `@Type` brings a class's rules to a value that is not an instance of it. */
  #typed(
    value: unknown,
    note: TypeMetadata | undefined,
    object: Source,
    property: string,
  ): unknown {
    if (!note || value === null || value === undefined) return value;
    const one = (item: unknown) => this.#typedItem(item, note, object, property);
    if (value instanceof Map) return new Map(Array.from(value, ([key, item]) => [key, one(item)]));
    if (note.reflectedType === Map && isRecord(value)) return mapValues(value, one);
    return one(value);
  }

  #typedItem(value: unknown, note: TypeMetadata, object: Source, property: string): unknown {
    if (Array.isArray(value) || value instanceof Set) {
      return Array.from(value, (item) => this.#typedItem(item, note, object, property));
    }
    if (!isRecord(value) || Symbol.iterator in value) return value;
    const { property: tag = '', subTypes = [] } = note.options?.discriminator ?? {};
    const subType = subTypes.find(
      (one) => value.constructor === one.value || value[tag] === one.name,
    );
    const declared = note.typeFunction?.({ newObject: {}, object, property }) ?? note.reflectedType;
    const type = [subType?.value, declared, classOf(value)].find(rulingOn);
    const plain = type ? this.expose(value, type as DtoClass) : value;
    const isTaggable = subType && isRecord(plain) && typeof plain.toJSON !== 'function';
    return isTaggable ? { ...plain, [tag]: subType.name } : plain;
  }
}

function keysOf(build: TransformerBuild, type: DtoClass, value: object): string[] {
  return new build.TransformOperationExecutor(CLASS_TO_PLAIN, {}).getKeys(type, value, false);
}

/** `toJSON` has its say first, and what it lets out is still held to `@Exclude`. */
function withoutHidden(build: TransformerBuild, type: DtoClass, json: unknown): unknown {
  if (!isRecord(json)) return json;
  const nameOf = (key: string) =>
    build.defaultMetadataStorage.findExposeMetadata(type, key)?.options?.name ?? key;
  const shown = new Set(keysOf(build, type, json).flatMap((key) => [key, nameOf(key)]));
  return Object.fromEntries(Object.entries(json).filter(([key]) => shown.has(key)));
}

function transformed(
  { defaultMetadataStorage }: TransformerBuild,
  type: DtoClass,
  obj: Source,
  key: string,
  value: unknown,
): unknown {
  for (const note of defaultMetadataStorage.findTransformMetadatas(type, key, CLASS_TO_PLAIN)) {
    const { toPlainOnly, groups } = note.options ?? {};
    if (groups?.length || (!toPlainOnly && builtFromArguments.has(obj))) continue;
    try {
      value = note.transformFn({ value, key, obj, type: CLASS_TO_PLAIN, options: {} });
    } catch (error) {
      // One that runs both ways and cannot read the instance's value was written for input.
      if (toPlainOnly) throw error;
    }
  }
  return value;
}
