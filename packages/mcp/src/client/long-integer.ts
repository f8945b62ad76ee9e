/** The client writes its messages with `JSON.stringify`, which takes no `bigint`. */
export function writeInteger(digits: string): unknown {
  const number = Number(digits);
  if (String(number) === digits && BigInt(number) === BigInt(digits)) return number;
  // Node 20 cannot write the digits bare. Many servers take the string, and the rest say why not.
  return (JSON as { rawJSON?(text: string): unknown }).rawJSON?.(digits) ?? digits;
}
