import { ToolDefinitionError } from '../errors';
import { preview, shortHash } from '../support/text';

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

/** A name that every provider takes, and that depends on nothing but `name`. */
export function hashedName(name: string): string {
  return `${readableName(name, 55)}_${shortHash(name)}`;
}

function readableName(name: string, maxLength: number): string {
  return name
    .replace(/[^\w-]+/g, '_')
    .replace(/^(?![A-Za-z_])/, '_')
    .slice(0, maxLength);
}

export function duplicateName(name: string, first: string, second: string): ToolDefinitionError {
  return new ToolDefinitionError(
    'duplicate_name',
    `${first} and ${second} both claim the tool name "${name}". Names must be unique within a ` +
      `registry and a neural. Rename one, or register it with a namespace.`,
  );
}
