// js-yaml stays at version 4, which lets a bracket or a quoted text go on in a line that is indented
// too little. Published documents do that, and version 5 refuses them.
import { lazy, messageOf } from '../../../core/src';
import { OpenApiError } from '../errors';
import { MAX_DEPTH, tooLarge } from './extent';

const MAX_MERGED_KEYS = 100_000;

/** What is used of js-yaml, whose published types lack its limits. */
interface JsYaml {
  loadAll(text: string, options: object): unknown[];
  CORE_SCHEMA: { extend(types: { implicit: unknown[] }): unknown };
  types: { merge: unknown };
}

interface YamlFault {
  reason?: string;
  mark?: { line: number; column: number };
}

const loadYaml = lazy(() => require('js-yaml') as JsYaml);

export function parseYaml(text: string, maxChars: number): unknown {
  const filled = readAll(text, maxChars).filter((document) => document !== null);
  if (filled.length === 1) return filled[0];
  const problem = `the text must hold one document, but holds ${filled.length}`;
  throw new OpenApiError('invalid_document', '#', problem);
}

function readAll(text: string, maxChars: number): unknown[] {
  const { loadAll, CORE_SCHEMA, types } = loadYaml();
  try {
    return loadAll(text, {
      schema: CORE_SCHEMA.extend({ implicit: [types.merge] }),
      maxDepth: MAX_DEPTH,
      maxTotalMergeKeys: MAX_MERGED_KEYS,
      listener: listLimiter(maxChars),
    });
  } catch (cause) {
    if (cause instanceof OpenApiError) throw cause;
    const { reason = messageOf(cause), mark } = cause as YamlFault;
    const place = mark ? `line ${mark.line + 1}, column ${mark.column + 1}` : '#';
    const code = /maxDepth|maxTotalMergeKeys/.test(reason) ? 'too_large' : 'invalid_document';
    throw new OpenApiError(code, place, `it cannot be read as YAML (${reason})`, { cause });
  }
}

/** A list that is a key is joined into text while parsing, before its aliases could be measured. */
function listLimiter(maxChars: number) {
  let chars = 0;
  let latest: unknown;
  return (event: string, { result, line }: { result: unknown; line: number }) => {
    // One node may close twice in a row.
    const isNew = event === 'close' && result !== latest;
    latest = event === 'close' ? result : undefined;
    if (!isNew || !Array.isArray(result)) return;
    for (const item of result) chars += typeof item === 'string' ? item.length + 1 : 1;
    if (chars > maxChars) throw tooLarge(`line ${line + 1}`, maxChars);
  };
}
