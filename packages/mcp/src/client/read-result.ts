import type { CallToolResult } from '@modelcontextprotocol/client';
import {
  type ForeignResult,
  isRecord,
  renderValue,
  type ToolIssue,
  type ToolReturn,
  toolReturn,
  withoutErrorLabel,
} from '../../../core/src';
import { ERROR_CODE_KEY, mcpContent, readContent, UNSTRUCTURED_KEY } from '../content';
import { invalidReturn } from './explain';

/** The codes that a server may choose. With any other, it could pause or stop the caller's chain. */
const PASSED_ON: unknown[] = [
  'invalid_arguments',
  'invalid_return',
  'too_large',
  'timeout',
  'connection_lost',
  'denied',
];

/** Many languages write `null` for a field that is not set, and the client would refuse it. */
export function tidy(given: Record<string, unknown>, era: string | undefined) {
  const result = withoutNulls(given);
  if (Array.isArray(result.content)) {
    result.content = result.content.map((one) => (isRecord(one) ? withoutNulls(one) : one));
  }
  const { structuredContent } = given;
  // From 2026 on it may be any value. Before, it is an object, which PHP writes as `[]` if empty.
  if (era === 'modern')
    return structuredContent === null ? { ...result, structuredContent } : result;
  const isEmptyList = Array.isArray(structuredContent) && structuredContent.length === 0;
  return isEmptyList ? { ...result, structuredContent: {} } : result;
}

function withoutNulls(fields: Record<string, unknown>): Record<string, unknown> {
  const set = Object.entries(fields).filter(([, value]) => value !== null);
  const isResource = (key: string) => key === 'resource' && isRecord(fields.resource);
  return Object.fromEntries(
    set.map(([key, value]) => [key, isResource(key) ? withoutNulls(Object(value)) : value]),
  );
}

export function fromResult(result: CallToolResult, output: ForeignResult | undefined): ToolReturn {
  const { content, isError, _meta } = result;
  if (_meta?.[UNSTRUCTURED_KEY] === true) {
    return fromResult({ content: content.slice(0, -1) }, undefined);
  }
  // With no schema to say otherwise, a null is a field that is not set.
  const data = output ? result.structuredContent : (result.structuredContent ?? undefined);
  const { text, ...attached } = readContent(content);
  const worded = text || (data === undefined ? '' : renderValue(data));
  if (isError) {
    const given = _meta?.[ERROR_CODE_KEY];
    const code = PASSED_ON.includes(given) ? String(given) : 'execution_failed';
    const message = withoutErrorLabel(worded) || 'The tool failed, and gave no reason.';
    return toolReturn({ origin: data, ...attached, error: { code, message } });
  }
  if (data !== undefined) {
    const issues = output?.issuesOf(data) ?? [];
    if (issues.length > 0) return invalid(`It does not match the output schema: ${list(issues)}`);
    return toolReturn({ origin: data, data, resultForLlm: worded, ...attached });
  }
  if (output) return invalid('It has an output schema, but no structured content.');
  if (content.length === 0) return toolReturn({ origin: undefined });
  const isPlainText = content.every(({ type }) => type === 'text');
  return isPlainText ? toolReturn({ origin: text }) : mcpContent(content);
}

const list = (issues: ToolIssue[]) =>
  issues.map(({ path, expected }) => `${path || 'the result'}: expected ${expected}`).join('; ');

const invalid = (detail: string) => toolReturn({ error: invalidReturn(detail) });
