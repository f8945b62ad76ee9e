import { lazy } from '../../core/src';

/** The installed version of `ai`. A bundle that left it out has none to read. */
const installed = lazy((): string => {
  try {
    return require('ai/package.json').version;
  } catch {
    return '';
  }
});

const major = () => parseInt(installed());

/** Version 7 takes an image as a `file`. It still reads version 6's form, but warns of it. */
export const takesFileParts = (): boolean => major() >= 7;

/**
 * Up to version 4, a tool's schema is read from `parameters`. Frameworks that take tools of any
 * version look there too, so the refusal is set only beside an old `ai`.
 */
export function refuseOldVersion<Tool extends object>(tool: Tool): Tool {
  if (!(major() < 5)) return tool;
  return Object.defineProperty(tool, 'parameters', {
    get() {
      throw new Error(
        `toolwright/ai-sdk supports ai 5 to 7, but found ${installed()}. Upgrade ai.`,
      );
    },
  });
}
