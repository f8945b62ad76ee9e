/** The value of a stored text that should be JSON, but that a model or an application wrote. */
export function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
