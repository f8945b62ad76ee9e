import type { JsonSchema } from '../../schema/json-schema';
import type { ToolSchema } from '../../types/model';
import type { SchemaFormat } from '../shapes';
import { type Conversion, convertToStrict } from './convert';
import { type Dialect, DIALECTS } from './dialects';
import { measure, type Size } from './measure';

export interface StrictPlan extends Omit<Conversion, 'schema'> {
  /** Absent if the tool goes non-strict. */
  schema?: JsonSchema;
  /** The request-wide limit that left no room for it, such as `20 strict tools`. */
  crowdedOutBy?: string;
}

type Limit = [counted: keyof Size | 'tools', most: number, unit: string];

const LIMITS: Record<Dialect['vendor'], { tool: Limit[]; request: Limit[] }> = {
  OpenAI: {
    tool: [
      ['fields', 5000, 'fields'],
      ['levels', 10, 'levels of objects'],
      ['enumValues', 1000, 'enum values'],
      ['characters', 120_000, 'characters of names and enum values'],
      ['longEnumCharacters', 15_000, 'characters in one enum of over 250 values'],
    ],
    request: [],
  },
  Anthropic: {
    tool: [],
    request: [
      ['tools', 20, 'strict tools'],
      ['optionalFields', 24, 'optional fields'],
      ['unions', 16, 'unions'],
    ],
  },
};

/**
 * Decides which tools go strict, if the format has such a mode. Room goes to the earliest, so
 * adding a tool changes none before it.
 */
export function planStrict(
  format: SchemaFormat,
  tools: readonly ToolSchema[],
): StrictPlan[] | undefined {
  const dialect = DIALECTS[format];
  if (!dialect) return undefined;
  const limits = LIMITS[dialect.vendor];
  const used = new Map(limits.request.map(([counted]) => [counted, 0]));

  return tools.map(({ parameters }): StrictPlan => {
    const { schema, obstacles, unenforced } = convertToStrict(parameters, dialect);
    if (obstacles.length > 0) return { obstacles, unenforced: [] };

    const size = { ...measure(schema), tools: 1 };
    for (const [counted, most, unit] of [...limits.tool, ...limits.request]) {
      if (size[counted] <= most) continue;
      const reason = `it has ${size[counted]} ${unit}, and ${dialect.vendor} takes ${most}`;
      obstacles.push({ path: '', reason, fix: 'Split it into smaller tools.' });
    }
    if (obstacles.length > 0) return { obstacles, unenforced: [] };

    const full = limits.request.find(([key, most]) => (used.get(key) ?? 0) + size[key] > most);
    if (full) return { obstacles, unenforced: [], crowdedOutBy: `${full[1]} ${full[2]}` };
    for (const [counted, sum] of used) used.set(counted, sum + size[counted]);
    return { schema, obstacles, unenforced };
  });
}
