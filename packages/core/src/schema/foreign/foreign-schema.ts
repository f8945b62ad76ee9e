import { mapValues } from '../../support/objects';
import { type JsonSchema, mapSubschemas, type SubSchema } from '../json-schema';
import { allowOverlap } from '../loosen';
import { type NormalSchema, normalizeSchema } from '../normalize';
import { relaxPatterns } from '../relax-patterns';
import { upgradeKeywords } from '../upgrade';
import { withLooserFormats } from './formats';
import { Omissions } from './omissions';
import { withStandardTypes } from './type-names';

interface ForeignOptions {
  /** What to validate in place of the arguments. The tool gets them as they came, with their defaults. */
  standIn?: (value: unknown) => unknown;
}

/**
 * The JSON Schema of a system that validates for itself. Nobody here can correct it, so it is read
 * as loosely as that system might read it, and what we cannot check is left to it.
 */
export class ForeignSchema {
  constructor(
    private readonly source: Record<string, unknown>,
    readonly options: ForeignOptions = {},
  ) {}

  read() {
    const omissions = new Omissions();
    const normal = normalizeSchema(this.source, respell, omissions);
    const shown = omissions.settle(normal);
    const checked = relaxPatterns(withLooserFormats(asServersRead(shown)));
    return { shown, checked, doubts: omissions.doubts(normal) };
  }
}

const respell: typeof upgradeKeywords = (source) => upgradeKeywords(withStandardTypes(source));

/** A server that parses into its own types takes the first branch that fits. */
function asServersRead(schema: NormalSchema): NormalSchema {
  const visit = (part: SubSchema, path = ''): SubSchema => {
    // Under these, to accept more is to refuse more.
    if (typeof part === 'boolean' || /^\/(not|if)$/.test(path)) return part;
    const copy: JsonSchema = mapSubschemas(part, visit);
    allowOverlap(copy);
    return copy;
  };
  const definitions = mapValues(schema.definitions, (part) => visit(part));
  return { ...schema, root: visit(schema.root), definitions };
}
