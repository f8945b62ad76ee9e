import { shortHash } from './text';

/** A name that every provider takes, and that depends on nothing but `name`. */
export function hashedName(name: string): string {
  return `${readableName(name, 55)}_${shortHash(name)}`;
}

export function readableName(name: string, maxLength: number): string {
  return name
    .replace(/[^\w-]+/g, '_')
    .replace(/^(?![A-Za-z_])/, '_')
    .slice(0, maxLength);
}
