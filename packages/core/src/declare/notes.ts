import 'reflect-metadata';
import type { InterceptorSource } from '../call/interceptor';
import type { Positions } from '../types/positions';
import type { Retention } from '../types/tool';
import type { ToolOptions } from './options';

/** What the decorators on one class or one method have recorded. */
export interface Notes {
  tool?: Partial<ToolOptions>;
  positions?: Positions;
  thinkAugment?: boolean;
  endsRun?: boolean;
  external?: boolean;
  retain?: Retention;
  /** The parameters marked with `@MergeContext()`, or none if the method or class is marked. */
  contextIndexes?: number[];
  /** Outermost first. */
  interceptors?: InterceptorSource[];
}

const NOTES = 'toolwright:notes';
const NOTED_KEYS = 'toolwright:keys';

/** Guards of one kind share this key's value, so that a subclass can override its parent's. */
export const GUARD_KIND = Symbol.for('toolwright.guard');

export function guardKind(source: InterceptorSource): unknown {
  return (source as { [GUARD_KIND]?: unknown })[GUARD_KIND];
}

/**
 * The notes of a class, started if there are none. They stand on its prototype too, as that is
 * what a proxy or a wrapper of the class still shares with it.
 */
export function notesOnClass(type: { prototype?: unknown }): Notes {
  const prototype = Object(type.prototype) as object;
  const notes = ownNotes(prototype) ?? ownNotes(type) ?? {};
  for (const holder of [type, prototype]) Reflect.defineMetadata(NOTES, notes, holder);
  return notes;
}

/** The notes of a method, on its prototype, its function or its class's metadata, started if there are none. */
export function notesOnMethod(holder: object, key: string): Notes {
  const notes = ownNotes(holder, key) ?? {};
  Reflect.defineMetadata(NOTES, notes, holder, key);
  Reflect.defineMetadata(NOTED_KEYS, new Set(notedKeys(holder)).add(key), holder);
  return notes;
}

export function ownNotes(target: object, key?: string): Notes | undefined {
  return Reflect.getOwnMetadata(NOTES, target, key as string) as Notes | undefined;
}

/** The methods that have notes here, even if they have since become getters or moved away. */
export function notedKeys(holder: object): Iterable<string> {
  return (Reflect.getOwnMetadata(NOTED_KEYS, holder) as Set<string> | undefined) ?? [];
}

/** An object and its prototypes, the most basic first. */
export function lineageOf(instance: object): object[] {
  const lineage: object[] = [];
  for (let level = instance; level !== null; level = Object.getPrototypeOf(level) as object) {
    const isObjectPrototype = Object.hasOwn(level, 'isPrototypeOf');
    if (!isObjectPrototype) lineage.unshift(level);
  }
  return lineage;
}

/** Reads without running a getter. */
export function ownValue(level: object, key: string): unknown {
  return Object.getOwnPropertyDescriptor(level, key)?.value;
}
