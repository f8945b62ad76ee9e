import { clip, messageOf } from '../../core/src';
import { safeLine } from './safe-text';

/** A fault that the user can mend, worded for them. */
export class CliError extends Error {
  override readonly name = 'CliError';
}

/** Whatever was thrown, as one line for the terminal. */
export function lineOf(thrown: unknown): string {
  const [message = ''] = messageOf(thrown).split('\nRequire stack:');
  return safeLine(clip(message, 2000));
}
