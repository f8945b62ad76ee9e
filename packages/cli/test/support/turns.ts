import { turnsOf } from '../../src/trace/turns';

export const turnsIn = (messages) => turnsOf({ messages });

export const outline = ({ nodes }) =>
  nodes.map(({ depth, kind, name, state }) => `${' '.repeat(depth)}${kind} ${name} ${state}`);

/** A promise that a test opens by hand, and another that tells when something waits for it. */
export function gate() {
  let open, arrive;
  const opened = new Promise((resolve) => (open = resolve));
  const reached = new Promise((resolve) => (arrive = resolve));
  return { open, reached, wait: () => (arrive(), opened) };
}
