/** Where the SDK reports faults that it works around. `console` is one, and is the default. */
export interface Logger {
  warn(message: string, ...details: unknown[]): void;
  error(message: string, ...details: unknown[]): void;
}
