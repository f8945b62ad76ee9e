/** A span's `error.type`. Vendors' clients give all their errors one name, so a status comes first. */
export function errorType(error: Error): string {
  const { status, code } = error as { status?: unknown; code?: unknown };
  if (typeof status === 'number' && status >= 400 && status <= 599) return String(status);
  if (error.name !== 'Error') return error.name;
  return typeof code === 'string' && /^[\w.-]{1,64}$/.test(code) ? code : error.constructor.name;
}
