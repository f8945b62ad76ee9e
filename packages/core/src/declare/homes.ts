// Which classes a method has belonged to, so that a copy of it still falls under their guards.
import { lineageOf, ownNotes, ownValue } from './notes';

/** A class that has a method. Its metadata stands in for a prototype that nothing has shown. */
export interface Home {
  prototype: object;
  key: string;
}

const HOMES = 'toolwright:home';

/** Other decorators may yet replace these methods, so the next load looks at them again. */
const unsettled: { home: Home; holder: object }[] = [];

/** Notes that the method which `prototype` has under this key falls under that class's guards. */
export function markHome(prototype: object, key: string): void {
  const holder = lineageOf(prototype).findLast((level) => Object.hasOwn(level, key));
  const home = { prototype, key };
  if (holder && addHome(functionAt(holder, key), home)) unsettled.push({ home, holder });
}

/** Marks a class's own methods, and those that it inherits and that may be tools. */
export function markHomes(prototype: object): void {
  for (const level of lineageOf(prototype)) {
    for (const key of Object.getOwnPropertyNames(level)) {
      const isNoted = ownNotes(level, key) ?? ownNotes(Object(ownValue(level, key)), key);
      if (level === prototype || key === 'run' || isNoted) markHome(prototype, key);
    }
  }
}

/** Gives each method that took a marked one's place the same home. */
export function settleHomes(): void {
  for (const { home, holder } of unsettled.splice(0)) addHome(functionAt(holder, home.key), home);
}

/** Says whether the home is new to the method. */
export function addHome(method: unknown, home: Home): boolean {
  const homes = markedOn(method);
  const isKnown = homes.some(({ prototype }) => prototype === home.prototype);
  if (typeof method !== 'function' || isKnown) return false;
  Reflect.defineMetadata(HOMES, [...homes, home], method);
  return true;
}

/** The homes of the method that stands here. A mixin that copies its `constructor` names one more. */
export function homesAt(level: object, key: string): Home[] {
  const method = functionAt(level, key);
  const { prototype } = Object(ownValue(level, 'constructor')) as Partial<Home>;
  const isMixedIn = method && prototype && prototype !== level && key in prototype;
  return [...markedOn(method), ...(isMixedIn ? [{ prototype, key }] : [])];
}

function markedOn(method: unknown): Home[] {
  return (Reflect.getOwnMetadata(HOMES, Object(method)) as Home[] | undefined) ?? [];
}

/** A method, or the getter that binds it. */
function functionAt(level: object, key: string): unknown {
  const { value, get } = Object.getOwnPropertyDescriptor(level, key) ?? {};
  return value ?? get;
}
