import type { Part } from './part';

export function isSwagger(part: Part): boolean {
  return part.root.get('swagger').exists;
}

/** From 3.1 on, a schema is JSON Schema 2020-12. */
export function isAtLeast31(part: Part): boolean {
  return !isSwagger(part) && /^3\.[1-9]/.test(part.root.get('openapi').text() ?? '');
}

export function checkVersion(document: Part): void {
  const [key, pattern] = isSwagger(document)
    ? ['swagger', /^2(\.0)*$/]
    : ['openapi', /^3(\.[0-2](\..+)?)?$/];
  const version = document.get(key);
  if (!pattern.test(version.text() ?? '')) {
    throw version.mustBe('a version: 3.0.x, 3.1.x or 3.2.x in "openapi", or 2.0 in "swagger"');
  }
  const paths = document.get('paths');
  if (!paths.exists && !isAtLeast31(document)) throw paths.mustBe('an object');
}
