// The `toolwright/kit` entry, for authors of sources, providers, stores and containers.
export { Container, type ContainerMove, type ContainerStep } from '../../agent/src';
export { type ImportedTool, importTool } from '../../core/src';
