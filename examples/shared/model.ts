import type { Model } from 'toolwright/agent';

/** The real model that the environment's variables describe, if they describe one. */
export function modelFromEnvironment(): { model: Model; label: string } | undefined {
  return undefined;
}
