/** Whether a number would reach the tool as it was written. Only whole numbers are held to that. */
export function isExact(literal: string): boolean {
  const value = Number(literal);
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return true;
  if (!Number.isFinite(value)) return false;
  return /[.eE]/.test(literal) || (BigInt(value) === BigInt(literal) && String(value) === literal);
}
