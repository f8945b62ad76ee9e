import type { ToolAnnotations } from '@modelcontextprotocol/server';
import type { LoadedTool } from '../../core/src';

/** The protocol's defaults apply, so a tool that says nothing is destructive and open-world. */
export function tagsOf(hints: ToolAnnotations | undefined): string[] {
  const isReadOnly = hints?.readOnlyHint === true;
  const holds = {
    'read-only': isReadOnly,
    destructive: !isReadOnly && hints?.destructiveHint !== false,
    idempotent: hints?.idempotentHint === true,
    'open-world': hints?.openWorldHint !== false,
  };
  return Object.entries(holds).flatMap(([tag, isSet]) => (isSet ? [tag] : []));
}

/** Says only what the tool declares. A client assumes the worst of the rest. */
export function annotationsOf({ tags, idempotent }: LoadedTool): ToolAnnotations {
  return {
    ...(tags.includes('read-only') && { readOnlyHint: true }),
    ...(tags.includes('destructive') && { destructiveHint: true }),
    ...(idempotent && { idempotentHint: true }),
    ...(tags.includes('open-world') && { openWorldHint: true }),
  };
}
