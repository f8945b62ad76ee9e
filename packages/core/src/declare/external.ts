import type { InterceptorSource } from '../call/interceptor';
import { toolReturn } from '../call/tool-return';
import type { ToolReturn } from '../types/tool-return';
import { guardKind } from './notes';
import { invalidOption } from './options';

/** The guards that bound a `run`, and so would silently bound nothing. */
const GUARDS_OF_A_RUN: unknown[] = ['Timeout', 'Retry', 'Concurrency'];

/** Takes the tool's own interceptors. Those that it shares with other tools may be meant for them. */
export function refuseGuardsOfARun(
  owner: string,
  interceptors: readonly InterceptorSource[],
): void {
  const kind = interceptors.map(guardKind).find((one) => GUARDS_OF_A_RUN.includes(one));
  if (kind === undefined) return;
  const problem = `an external tool is never run, so @${String(kind)} cannot apply`;
  throw invalidOption(owner, `${problem}. Remove it, or let the tool run`);
}

/** Stands in for the `run` of an external tool, whose own body must never be entered. */
export function refuseToRun(name: string): ToolReturn {
  const message = `${name} is answered from outside the program, and nobody can be asked here.`;
  return toolReturn({ error: { code: 'denied', message } });
}
