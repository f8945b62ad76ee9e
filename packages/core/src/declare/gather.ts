// Reads back what decorators noted, after other code may have reshaped the class.
import type { InterceptorSource } from '../call/interceptor';
import { remember } from '../support/objects';
import { metadataOf } from './class-metadata';
import { homesAt, settleHomes } from './homes';
import { guardKind, lineageOf, notedKeys, type Notes, ownNotes, ownValue } from './notes';

export function classNotes(instance: object): Notes {
  const layers = lineageOf(instance).flatMap((level) => {
    const type = ownValue(level, 'constructor');
    return [typeof type === 'function' ? ownNotes(type) : undefined, ownNotes(level)];
  });
  return inherit([...new Set(layers)]);
}

/** The notes of every decorated method, by name, in the order of their declaration. */
export function methodNotes(instance: object): Map<string, Notes> {
  const layers = new Map<string, Set<Notes>>();
  for (const level of lineageOf(instance)) {
    for (const key of new Set([...Object.getOwnPropertyNames(level), ...notedKeys(level)])) {
      const method = ownValue(level, key);
      // Legacy decorators write to the prototype. Standard ones are given only the function.
      const onFunction = typeof method === 'function' ? ownNotes(method, key) : undefined;
      const notes = join(onFunction, ownNotes(level, key));
      if (notes) remember(layers, key, () => new Set()).add(notes);
    }
  }
  return new Map(Array.from(layers, ([key, notes]) => [key, inherit([...notes])]));
}

/** Puts together two sets of notes on one method, and drops no interceptor of either. */
export function join(outer: Notes | undefined, inner: Notes | undefined): Notes | undefined {
  if (!outer || !inner) return outer ?? inner;
  const added = inner.interceptors?.filter((one) => !outer.interceptors?.includes(one)) ?? [];
  return { ...inner, ...outer, interceptors: [...(outer.interceptors ?? []), ...added] };
}

/**
 * The interceptors of a method that were declared outside the instance's own classes: on the class
 * that was asked for, if it gave an instance of another, and on a mixin that the method came from.
 */
export function strayInterceptors(
  instance: object,
  key: string,
  askedFor: object | undefined,
): InterceptorSource[] {
  settleHomes();
  const lineage = lineageOf(instance);
  const own = lineage.flatMap((level) => [level, ...lineageOf(metadataOf(level))]);
  const homes = lineage.flatMap((level) =>
    // A class that inherits the method from here has no say in it. One that it was copied from has.
    homesAt(level, key).filter(({ prototype }) => !lineageOf(prototype).includes(level)),
  );
  return [...(askedFor ? [{ prototype: askedFor, key }] : []), ...homes]
    .filter(({ prototype }) => !own.includes(prototype))
    .flatMap((home) => [{ ...home, prototype: metadataOf(home.prototype) }, home])
    .flatMap((home) => [classNotes(home.prototype), methodNotes(home.prototype).get(home.key)])
    .flatMap((notes) => notes?.interceptors ?? []);
}

/** Whether a method has standard decorators, and came from a class that nothing has shown. */
export function isOfUnknownClass(instance: object, key: string): boolean {
  return lineageOf(instance).some((level) => {
    const method = ownValue(level, key);
    return (
      typeof method === 'function' && ownNotes(method, key) && homesAt(level, key).length === 0
    );
  });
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
