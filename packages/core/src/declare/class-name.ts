import type { Logger } from '../support/logger';
import { snakeCase } from '../support/text';
import { ToolDefinitionError } from '../types/errors';

const FIX = "Give it one that no build changes: @Tool({ name: '…' }).";

/** Nobody gives a class such a name. A minifier does, or a bundler that meets two of one name. */
const RENAMED = /^[^A-Z]/;

/** A short name is suspect only in a build that has renamed our own classes too. */
const isMinified = (name: string) => name.length <= 3 && class Unminified {}.name !== 'Unminified';

/** The name of a class tool that was given none. */
export function nameFromClass(className: string | undefined, logger: Logger): string {
  if (!className || className.includes('$')) {
    const message = `A tool has no name, and its class has none that it could take, as in a minified build. ${FIX}`;
    throw new ToolDefinitionError('invalid_name', message);
  }
  const name = snakeCase(className);
  if (RENAMED.test(className) || isMinified(className)) {
    logger.warn(`The tool "${name}" is named after its class, which looks minified. ${FIX}`);
  }
  return name;
}
