// The `toolwright/kit` entry, for authors of sources, providers, stores and containers.
export { Container, type ContainerMove, type ContainerStep, recentTurns } from '../../agent/src';
export {
  type CallResult,
  type ImportedTool,
  imageCaption,
  imagesOf,
  importTool,
  OUTCOME_UNKNOWN,
  type ReadReply,
  textOf,
  type WireFormat,
  wireFormat,
} from '../../core/src';
