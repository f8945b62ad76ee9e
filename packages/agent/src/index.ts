// What the other packages may use: the public entry, and these internals.
export * from './public';

export { checkConversationId, noSuchUserMessage } from './brain/memory';
export { orAbort } from './run/abort';
export { findDamagedPause, findOpenPause, pendingIn, spareOn } from './brain/pause';
export { EARLIER_SHARE } from './request/append-only';
export { openCheckpoint } from './run/checkpoint';
export { childInput } from './run/children';
export { addUsage, noUsage } from './run/result';
export * from './trace/turn-outcome';
export { recentTurns } from './brain/recent-turns';
export { TurnQueue } from './brain/turn-queue';
export { Container, type ContainerMove, type ContainerStep } from './compose/container';
export { checkMessage } from './run/start';
export { FINAL_ANSWER } from './toolset/final-answer';
export { falseHintsFor, withoutHints } from './trace/hints';
export { DEFAULT_MAX_TRACE_CHARS, injectTrace } from './trace/inject';
export { isPlaceholder } from './trace/pending';
export * from './trace/record';
export { indexOf as traceIndexOf } from './trace/trace-index';
export { spansInOrder } from './trace/tree';
