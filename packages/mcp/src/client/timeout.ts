/** A longer delay overflows Node's timers, which then fire at once. */
export const MAX_TIMEOUT_MS = 2 ** 31 - 1;
