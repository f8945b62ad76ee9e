export const PROVIDER_VARIABLES =
  /^(OPENAI|ANTHROPIC|GEMINI|GOOGLE|DEEPSEEK|OLLAMA)_|^TOOLWRIGHT_PROVIDER$/;

/** Overrides for a child process, which remove every provider variable that this one has. */
export function withoutProviders() {
  const names = Object.keys(process.env).filter((name) => PROVIDER_VARIABLES.test(name));
  return Object.fromEntries(names.map((name) => [name, undefined]));
}
