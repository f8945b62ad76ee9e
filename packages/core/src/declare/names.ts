import { hashedName, readableName } from '../support/names';
import { preview } from '../support/text';
import { ToolDefinitionError } from '../types/errors';

const TOOL_NAME = /^[A-Za-z_][A-Za-z0-9_.:-]{0,127}$/;

export function checkName(name: unknown, owner: string): asserts name is string {
  if (typeof name === 'string' && TOOL_NAME.test(name)) return;
  throw new ToolDefinitionError(
    'invalid_name',
    `${owner}: ${preview(name)} is not a valid tool name. A name starts with a letter or "_", goes ` +
      `on with letters, digits, "_", ".", ":" or "-", and has at most 128 characters. ` +
      `Rename it, for example to "${readableName(String(name), 64)}".`,
  );
}

/** Makes a name from elsewhere valid. The hash keeps two mended names from becoming one. */
export function mendName(name: string): string {
  return TOOL_NAME.test(name) ? name : hashedName(name);
}

export function duplicateName(name: string, first: string, second: string): ToolDefinitionError {
  return new ToolDefinitionError(
    'duplicate_name',
    `${first} and ${second} both claim the tool name "${name}". Names must be unique within a ` +
      `registry and a neural. Rename one, or register it with a namespace.`,
  );
}
