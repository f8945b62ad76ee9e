type Handler = (thrown: unknown) => void;

let current: Handler | undefined;

/** Says what becomes of an unhandled error or rejection, in place of what was said before. */
export function onUnhandled(handler: Handler | undefined): void {
  if (current) process.off('uncaughtException', current).off('unhandledRejection', current);
  if (handler) process.on('uncaughtException', handler).on('unhandledRejection', handler);
  current = handler;
}
