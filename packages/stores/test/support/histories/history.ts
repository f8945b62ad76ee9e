import fc from 'fast-check';

/** Few ids, so that the model uses each of them again and again. */
const toolCall = fc.record({
  name: fc.constantFrom('pay', 'pay', 'ask', 'look', 'team', 'team'),
  id: fc.constantFrom('c1', 'c2', undefined),
  isLarge: fc.constantFrom(false, false, true),
});
const replies = fc.array(
  fc.oneof(
    { weight: 9, arbitrary: fc.array(toolCall, { minLength: 1, maxLength: 3 }) },
    fc.constant('fail'),
  ),
  { maxLength: 4 },
);

/** What happens at the store operation of that number, if the action gets so far. */
const fault = fc.option(
  fc.record({
    at: fc.oneof(fc.nat(7), fc.integer({ min: 4, max: 6 }), fc.nat(16)),
    kind: fc.constantFrom('crash before', 'crash after', 'error', 'lost reply', 'abort'),
  }),
  { nil: undefined, freq: 3 },
);

const turn = fc.record({
  type: fc.constant('turn'),
  /** Sends an earlier message again. */
  again: fc.oneof({ weight: 5, arbitrary: fc.constant(undefined) }, fc.nat(3)),
  isStreamed: fc.boolean(),
  replies,
  fault,
});
const decide = fc.record({
  type: fc.constant('decide'),
  /** For each pending call in turn. */
  verdicts: fc.array(
    fc.constantFrom('yes', 'yes', 'yes', 'edit', 'edit', 'no', 'no', 'invalid', undefined),
    {
      minLength: 1,
      maxLength: 3,
    },
  ),
  /** The application ends the pause itself, a moment before the brain claims it. */
  isOutrun: fc.integer({ min: 0, max: 11 }).map((n) => n === 11),
  isStreamed: fc.boolean(),
  replies,
  fault,
});
/** Approves a call that was shown at any earlier time. */
const approveOld = fc.record({
  type: fc.constant('approve old'),
  which: fc.nat(20),
  replies,
  fault,
});
/** Sends the last decisions once more. */
const repeat = fc.record({ type: fc.constant('repeat'), replies, fault });

export const history = fc.record({
  shape: fc.constantFrom('chain', 'sequence', 'parallel', 'planner', 'nested'),
  maxRecallChars: fc.constantFrom(undefined, 1, 40),
  actions: fc.array(
    fc.oneof({ weight: 4, arbitrary: turn }, { weight: 5, arbitrary: decide }, approveOld, repeat),
    { minLength: 3, maxLength: 12, size: 'max' },
  ),
});
