// The `toolwright/kit` entry, for authors of sources, providers, stores and containers.
export { Container, type ContainerMove, type ContainerStep, recentTurns } from '../../agent/src';
export {
  attachmentsOf,
  type CallResult,
  fileNote,
  filesOf,
  type ImportedTool,
  imageCaption,
  imagesOf,
  importTool,
  isPdf,
  OUTCOME_UNKNOWN,
  plainestForm,
  type ReadReply,
  textOf,
  type WireFormat,
  wireFormat,
} from '../../core/src';
