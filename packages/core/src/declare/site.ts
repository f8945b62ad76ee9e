import { join } from './gather';
import { addHome, markHome, markHomes } from './homes';
import { lineageOf, type Notes, notesOnClass, notesOnMethod, ownValue } from './notes';
import { invalidOption } from './options';

export type AnyClass = abstract new (...args: never[]) => object;
export type AnyMethod = (...args: never[]) => unknown;

/** Goes on a class or a method, with legacy or standard decorators. */
export interface ClassOrMethodDecorator {
  (target: AnyClass, context?: ClassDecoratorContext): void;
  (target: object, key: string | symbol, descriptor: PropertyDescriptor): void;
  (method: AnyMethod, context: { kind: 'method' }): void;
}

/** Where a decorator stands, whichever dialect applied it. */
export interface Site {
  /** For messages, such as `Orders.find`. */
  label: string;
  notes: Notes;
  parameterIndex?: number;
  /** A copy of the notes, for a class that is never built. Old compilers give no metadata. */
  onMetadata?: Notes | undefined;
}

/** Builds a decorator for both dialects from a function that takes notes. */
export function decorator(
  name: string,
  record: (site: Site) => void,
  { onParameters = false } = {},
) {
  return (target: object, second?: unknown, third?: unknown): void => {
    const isStandard = typeof second === 'object' && second !== null;
    const site = isStandard
      ? standardSite(target, second as DecoratorContext)
      : legacySite(target, second, third);
    if (typeof site === 'string' || (site.parameterIndex !== undefined && !onParameters)) {
      const label = typeof site === 'string' ? site : site.label;
      throw invalidOption(
        label,
        `@${name} cannot stand here. Put it on a class or a public method`,
      );
    }
    record(site);
    if (site.onMetadata) Object.assign(site.onMetadata, join(site.notes, site.onMetadata));
  };
}

/** Each gives just a label for a place where none of our decorators may stand. */
function legacySite(target: object, key: unknown, third: unknown): Site | string {
  if (typeof target === 'function') {
    if (key !== undefined || third !== undefined)
      return `${target.name}.${String(key ?? 'constructor')}`;
    return classSite(target.name, target);
  }
  const label = `${target.constructor.name}.${String(key)}`;
  if (typeof key !== 'string' || typeof ownValue(target, key) !== 'function') return label;
  const parameterIndex = typeof third === 'number' ? third : undefined;
  markHome(target, key);
  return { label, notes: notesOnMethod(target, key), parameterIndex };
}

function classSite(label: string, type: { prototype?: unknown }, metadata?: object): Site {
  markHomes(Object(type.prototype) as object);
  const onMetadata = metadata && notesOnClass({ prototype: metadata });
  return { label, notes: notesOnClass(type), onMetadata };
}

function standardSite(target: object, context: DecoratorContext): Site | string {
  const label = String(context.name ?? 'An unnamed class');
  const metadata: object | undefined = context.metadata;
  if (context.kind === 'class') return classSite(label, target, metadata);
  if (context.kind !== 'method' || context.static || context.private) return label;

  const notes = notesOnMethod(target, label);
  // Another decorator may replace the function that holds the notes. Losing them could lose a
  // guard, so they are moved to the prototype once an instance shows which one that is.
  context.addInitializer(function (this: unknown) {
    const prototypes = lineageOf(Object.getPrototypeOf(this) as object);
    markHome(prototypes.at(-1) as object, label);
    if (prototypes.some((level) => ownValue(level, label) === target)) return;
    const holder = prototypes.findLast((level) => Object.hasOwn(level, label)) ?? prototypes.at(-1);
    markHome(holder as object, label);
    const moved = notesOnMethod(holder as object, label);
    Object.assign(moved, join(notes, moved));
  });
  if (metadata) addHome(target, { prototype: metadata, key: label });
  return { label, notes, onMetadata: metadata && notesOnMethod(metadata, label) };
}
