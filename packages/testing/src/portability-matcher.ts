import {
  checkTools,
  type CheckToolsOptions,
  type ToolFinding,
  type ToolView,
} from '../../core/src';
import { type MatcherResult, verdict } from './matchers';

/** The options of `toBePortable`. */
export interface PortabilityOptions extends CheckToolsOptions {
  /** Warnings that should fail the test as errors do: all of them, or those with these codes. */
  failOn?: 'warning' | readonly ToolFinding['code'][];
}

function explain({ toolName = 'The request', format, code, path, message, fix }: ToolFinding) {
  return `${toolName} on ${format}${path && ` at ${path}`} [${code}]\n  ${message}\n  Fix: ${fix}`;
}

export const portabilityMatchers = {
  toBePortable(received: unknown, options: PortabilityOptions = {}): MatcherResult {
    const { failOn = [], ...checked } = options;
    const faults = checkTools(received as ToolView, checked).findings.filter(
      ({ severity, code }) => severity === 'error' || failOn === 'warning' || failOn.includes(code),
    );
    return verdict(
      faults.length === 0,
      `tools that are portable to ${checked.formats?.join(', ') ?? 'every provider'}`,
      faults.map(explain).join('\n') || 'checkTools found no fault.',
    );
  },
};
