import type { Logger } from '../support/logger';
import { snakeCase } from '../support/text';
import { ToolDefinitionError } from '../types/errors';

const FIX = "Give it one that no build changes: @Tool({ name: '…' }).";

/** Minifiers give a class a name of a few characters, and bundlers put a mark on a clashing one. */
const RENAMED = /^(.{1,2}|(?![A-Z][a-z]{2}).{3}|[^A-Z].*)$/;

/** The name of a class tool that was given none. */
export function nameFromClass(className: string | undefined, logger: Logger): string {
  if (!className || className.includes('$')) {
    const message = `A tool has no name, and its class has none that it could take, as in a minified build. ${FIX}`;
    throw new ToolDefinitionError('invalid_name', message);
  }
  const name = snakeCase(className);
  if (RENAMED.test(className)) {
    logger.warn(`The tool "${name}" is named after its class, which looks minified. ${FIX}`);
  }
  return name;
}
