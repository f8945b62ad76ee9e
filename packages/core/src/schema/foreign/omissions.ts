import { isRecord, remember } from '../../support/objects';
import { preview } from '../../support/text';
import { DEFS, type JsonSchema, mapSubschemas, type SchemaFault } from '../json-schema';
import type { SubSchema } from '../json-schema';
import { drop, loosen } from '../loosen';
import type { Leniency, NormalSchema } from '../normalize';
import type { SchemaDoubt } from '../validator';
import { isPortable } from './dialect';

interface Omission {
  keyword: string;
  reason: string;
  pattern?: string;
}

/** The keyword that applies to whatever another has not covered. */
const COVERS_THE_REST = new Map([
  ['properties', 'additionalProperties'],
  ['patternProperties', 'additionalProperties'],
  ['prefixItems', 'items'],
]);

const HOLDS_DATA = new Set(['const', 'default']);

/** What normalising leaves out of another system's schema, for that system to check. */
export class Omissions implements Leniency {
  readonly #byPart = new Map<JsonSchema, Omission[]>();

  skips(part: JsonSchema, keyword: string, value: unknown): boolean {
    const pattern = patternsIn(keyword, value)?.find((one) => !isPortable(one));
    if (pattern === undefined) return saysNothing(keyword, value);
    const reason = `the pattern ${preview(pattern)} is not in JavaScript's dialect`;
    this.#note(part, { keyword, reason, pattern });
    return true;
  }

  forgive(part: JsonSchema, keyword: string, fault: SchemaFault): void {
    this.#note(part, { keyword, reason: fault.message });
  }

  /** The schema without the rules that rested on what was left out. */
  settle(schema: NormalSchema): NormalSchema {
    if (this.#byPart.size === 0) return schema;
    return loosen(
      schema,
      (part) => this.#byPart.has(part),
      (copy, part) => {
        for (const { keyword, pattern } of this.#byPart.get(part) ?? []) {
          drop(copy, COVERS_THE_REST.get(keyword) ?? keyword);
          if (keyword !== 'pattern' || pattern === undefined) continue;
          copy.description = [copy.description, `Pattern: ${pattern}`].filter(Boolean).join('\n');
        }
      },
    );
  }

  doubts({ root, definitions }: NormalSchema): SchemaDoubt[] {
    const doubts: SchemaDoubt[] = [];
    const visit = (part: SubSchema, path: string): SubSchema => {
      if (typeof part === 'boolean' || this.#byPart.size === 0) return part;
      for (const { reason } of this.#byPart.get(part) ?? []) {
        const message = `Only the far side checks this, as ${reason}.`;
        const fix = 'None is needed. To refuse such calls here, correct the schema at its source.';
        doubts.push({ code: 'left_to_far_side', path, message, fix });
      }
      return mapSubschemas(part, (child, step) => visit(child, path + step));
    };
    visit(root, '');
    for (const [name, part] of Object.entries(definitions)) visit(part, DEFS.slice(1) + name);
    return doubts;
  }

  #note(part: JsonSchema, omission: Omission): void {
    remember(this.#byPart, part, () => []).push(omission);
  }
}

function patternsIn(keyword: string, value: unknown): string[] | undefined {
  if (keyword === 'pattern' && typeof value === 'string') return [value];
  return keyword === 'patternProperties' && isRecord(value) ? Object.keys(value) : undefined;
}

/** PHP writes an empty map as `[]`, Lua an empty list as `{}`, and Go either as `null`. */
function saysNothing(keyword: string, value: unknown): boolean {
  if (HOLDS_DATA.has(keyword) || typeof value !== 'object') return false;
  if (value === null) return true;
  const isEmpty = Object.keys(value).length === 0;
  return isEmpty && Array.isArray(value) !== (keyword === 'required');
}
