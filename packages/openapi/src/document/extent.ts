import { pointerTo } from '../../../core/src';
import { OpenApiError } from '../errors';

export const MAX_DEPTH = 200;
/** What a value counts for besides its text, so that a flood of tiny ones is limited too. */
const CHARS_PER_VALUE = 8;

/** Measures the data as if its aliases were written out, but visits each part only once. */
export function checkExtent(root: object, maxChars: number): void {
  const measured = new Map<object, { chars: number; levels: number } | 'open'>();
  const path: string[] = [];
  const place = () => `#${path.slice(0, 12).map(pointerTo).join('')}`;

  const measure = (value: unknown): { chars: number; levels: number } => {
    if (typeof value !== 'object' || value === null) {
      return { chars: CHARS_PER_VALUE + (typeof value === 'string' ? value.length : 0), levels: 0 };
    }
    const known = measured.get(value);
    if (known === 'open') {
      const problem = 'this part contains itself. Write recursion with $ref, and do not resolve it';
      throw new OpenApiError('invalid_document', place(), problem);
    }
    if (path.length + (known?.levels ?? 1) > MAX_DEPTH) {
      throw new OpenApiError('too_large', place(), `it nests deeper than ${MAX_DEPTH} levels`);
    }
    if (known) return known;

    measured.set(value, 'open');
    const extent = { chars: CHARS_PER_VALUE, levels: 1 };
    for (const key of Object.keys(value)) {
      path.push(key);
      const child = measure(value[key as keyof object]);
      path.pop();
      extent.chars += key.length + child.chars;
      extent.levels = Math.max(extent.levels, child.levels + 1);
      if (extent.chars > maxChars) throw tooLarge(place(), maxChars);
    }
    measured.set(value, extent);
    return extent;
  };
  measure(root);
}

export function tooLarge(place: string, maxChars: number): OpenApiError {
  const problem =
    `it is larger than ${maxChars} characters, counting what aliases repeat. ` +
    `If you trust it, raise maxDocumentChars`;
  return new OpenApiError('too_large', place, problem);
}
