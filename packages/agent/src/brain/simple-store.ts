import type { Memory } from './memory';

const ABILITIES: [methods: (keyof Memory)[], loss: string][] = [
  [['updateMessageTrace'], 'traces are not kept, so a later turn cannot see earlier tool work'],
  [['saveStep'], 'a crash loses the work of the run under way'],
  [['lock'], 'runs of one conversation take turns only within this brain'],
  [['savePause', 'loadPause', 'claimPause'], 'a paused run cannot be resumed by the brain'],
];

/** A warning about the optional methods that a store leaves out, if it leaves out any. */
export function whatIsLost(memory: Memory): string | undefined {
  const losses = ABILITIES.flatMap(([methods, loss]) => {
    const missing = methods.filter((method) => memory[method] === undefined);
    return missing.length > 0 ? [`- without ${missing.join(', ')}: ${loss}`] : [];
  });
  return losses.length > 0
    ? ['This memory leaves out some methods.', ...losses].join('\n')
    : undefined;
}
