import 'reflect-metadata';
import type { InterceptorSource } from '../call/interceptor';
import type { Positions } from '../prompt/positions';
import type { ToolOptions } from './options';

/** What the decorators on one class or one method have recorded. */
export interface Notes {
  tool?: Partial<ToolOptions>;
  positions?: Positions;
  thinkAugment?: boolean;
  /** The parameters marked with `@MergeContext()`, or none if the method or class is marked. */
  contextIndexes?: number[];
  /** Outermost first. */
  interceptors?: InterceptorSource[];
}

const NOTES = 'toolwright:notes';

/** Guards of one kind share this key's value, so that a subclass can override its parent's. */
export const GUARD_KIND = Symbol.for('toolwright.guard');

/** The notes of a class, or of a method on its prototype or function, started if there are none. */
export function notesOn(target: object, method?: string): Notes {
  const notes = ownNotes(target, method) ?? {};
  Reflect.defineMetadata(NOTES, notes, target, method as string);
  return notes;
}

export function ownNotes(target: object, method?: string): Notes | undefined {
  return Reflect.getOwnMetadata(NOTES, target, method as string) as Notes | undefined;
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

export function classNotes(instance: object): Notes {
  const classes = lineageOf(instance).map((level) => ownValue(level, 'constructor'));
  return inherit(classes.map((one) => (typeof one === 'function' ? ownNotes(one) : undefined)));
}

/** The notes of every decorated method, by name, in the order of their declaration. */
export function methodNotes(instance: object): Map<string, Notes> {
  const layers = new Map<string, Notes[]>();
  for (const level of lineageOf(instance)) {
    for (const key of Object.getOwnPropertyNames(level)) {
      const method = ownValue(level, key);
      if (typeof method !== 'function') continue;
      // Legacy decorators write to the prototype. Standard ones are given only the function.
      const notes = ownNotes(level, key) ?? ownNotes(method, key);
      if (notes) layers.set(key, [...(layers.get(key) ?? []), notes]);
    }
  }
  return new Map(Array.from(layers, ([key, notes]) => [key, inherit(notes)]));
}

function inherit(layers: (Notes | undefined)[]): Notes {
  return layers.reduce<Notes>((parent, child = {}) => {
    const overridden = new Set(child.interceptors?.map(guardKind));
    overridden.delete(undefined);
    const kept = parent.interceptors?.filter((one) => !overridden.has(guardKind(one))) ?? [];
    return {
      ...parent,
      ...child,
      thinkAugment: child.thinkAugment ?? child.tool?.thinkAugment ?? parent.thinkAugment,
      tool: child.tool ? { ...parent.tool, ...child.tool } : parent.tool,
      interceptors: [...kept, ...(child.interceptors ?? [])],
    };
  }, {});
}

function guardKind(source: InterceptorSource): unknown {
  return (source as { [GUARD_KIND]?: unknown })[GUARD_KIND];
}
