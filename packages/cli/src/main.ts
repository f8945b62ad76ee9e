import { CommanderError } from 'commander';
import { CliError, lineOf } from './errors';
import { HandOver } from './module/loader';
import { exit } from './process/exit';
import { say } from './process/output';
import { onUnhandled } from './process/unhandled';
import { createProgram } from './program';
import { safeText } from './safe-text';

const USAGE_ERROR = 2;

export async function main(): Promise<void> {
  const program = createProgram();
  const fail = (error: unknown) => {
    const { stack } = program.opts<{ stack?: boolean }>();
    say(`toolwright: ${lineOf(error)}`);
    const thrown = error instanceof CliError ? (error.cause ?? error) : error;
    if (stack) say(safeText(String(Object(thrown).stack ?? thrown)));
    return exit(1);
  };
  const stall = () => fail(new CliError('The module or the tool waits for what can never happen.'));
  const crash = (cause: unknown) =>
    fail(new CliError(`The module or a tool left an error unhandled: ${lineOf(cause)}`, { cause }));
  onUnhandled(crash);
  process.once('beforeExit', stall);

  try {
    await program.parseAsync();
    await exit(Number(process.exitCode ?? 0));
  } catch (error) {
    if (error instanceof HandOver) {
      onUnhandled(undefined);
      process.off('beforeExit', stall);
      require(error.bin);
    } else if (error instanceof CommanderError) {
      await exit(error.exitCode === 0 ? 0 : USAGE_ERROR);
    } else {
      await fail(error);
    }
  }
}
