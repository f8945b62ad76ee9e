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

/** A value under the rules of a class of which it may be no instance, as Nest's serializer has it. */
export function exposedAs(type: DtoClass, value: unknown, refuse: (why: string) => Error): unknown {
  const isObject = isRecord(value) && !(Symbol.iterator in value);
  return isObject ? new Exposer(refuse).expose(value, type) : value;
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
        ? this.#fromJson(build, type, value, (value.toJSON as () => unknown).call(value))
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

  /**
   * `toJSON` has its say first. A field that it passes on untouched is held to all of the class's
   * rules. One that it reworked may be transformed already, so only its parts are looked at.
   */
  #fromJson(build: TransformerBuild, type: DtoClass, value: Source, json: unknown): unknown {
    if (!isRecord(json)) return json;
    return mapValues(withoutHidden(build, type, json), (field, key) => {
      const note = build.defaultMetadataStorage.findTypeMetadata(type, key);
      if (!Object.is(field, value[key])) {
        return note ? this.#reworked(field, value[key], note, value, key) : field;
      }
      return this.#typed(transformed(build, type, value, key, field), note, value, key);
    });
  }

  #reworked(copy: unknown, own: unknown, note: TypeMetadata, object: Source, key: string): unknown {
    if (Array.isArray(copy)) {
      const originals: unknown[] = Array.isArray(own) ? own : [];
      const untouched = new Set(originals);
      return copy.map((item, index) =>
        untouched.has(item)
          ? this.#typedItem(item, note, object, key)
          : this.#reworked(item, originals[index], note, object, key),
      );
    }
    if (copy instanceof Map || copy instanceof Set) return this.#typed(copy, note, object, key);
    if (!isRecord(copy) || classOf(copy) || typeof copy.toJSON === 'function') return copy;
    if (own instanceof Map) {
      return mapValues(copy, (item, name) =>
        this.#reworked(item, own.get(name), note, object, key),
      );
    }
    const { type } = classesOf(copy, note, object, key);
    const build = rulingOn(type);
    if (typeof build === 'string') throw this.refuse(`withheld: ${build}`);
    return build ? this.#fromJson(build, type as DtoClass, Object(own) as Source, copy) : copy;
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
    const { type, subType, tag } = classesOf(value, note, object, property);
    const plain = type ? this.expose(value, type as DtoClass) : value;
    const isTaggable = subType && isRecord(plain) && typeof plain.toJSON !== 'function';
    return isTaggable ? { ...plain, [tag]: subType.name } : plain;
  }
}

/** The class whose rules apply to a value under `@Type`, and the subtype that it is tagged as. */
function classesOf(value: Source, note: TypeMetadata, object: Source, property: string) {
  const { property: tag = '', subTypes = [] } = note.options?.discriminator ?? {};
  const subType = subTypes.find(
    (one) => value.constructor === one.value || value[tag] === one.name,
  );
  const declared = note.typeFunction?.({ newObject: {}, object, property }) ?? note.reflectedType;
  return { type: [subType?.value, declared, classOf(value)].find(rulingOn), subType, tag };
}

function keysOf(build: TransformerBuild, type: DtoClass, value: object): string[] {
  return new build.TransformOperationExecutor(CLASS_TO_PLAIN, {}).getKeys(type, value, false);
}

function withoutHidden(build: TransformerBuild, type: DtoClass, json: Source): Source {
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
