import { flush, say } from './output';

/** A user's module may hold a pool or a timer open, so the end cannot be left to the event loop. */
export async function exit(code: number): Promise<never> {
  await flush();
  process.off('exit', complain);
  process.exit(code);
}

/** A module that ends the process itself would otherwise pass `check` unchecked. */
export function refuseEarlyExit(): void {
  process.on('exit', complain);
}

function complain(code: number): void {
  say('toolwright: The module or a tool called process.exit before the command had finished.');
  process.exitCode = code || 1;
}
