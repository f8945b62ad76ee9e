import { lazy } from '../../support/lazy';

export type DtoClass = new () => object;

export const PLAIN_TO_CLASS = 0;
export const CLASS_TO_PLAIN = 1;

export interface TypeMetadata {
  typeFunction?: (options?: object) => unknown;
  reflectedType?: unknown;
  options?: { discriminator?: { property: string; subTypes: { name: string; value: DtoClass }[] } };
}

export interface TransformMetadata {
  transformFn(params: object): unknown;
  options?: { toPlainOnly?: boolean; groups?: string[] };
}

/** By class and then by field; a note on the class itself has no field. */
type Notes = Map<DtoClass, Map<string | undefined, unknown>>;

/** class-transformer's notes, for which it has no public reader. */
export interface TransformerStorage {
  findTypeMetadata(type: DtoClass, field: string): TypeMetadata | undefined;
  findExposeMetadata(type: DtoClass, field: string): { options?: { name?: string } } | undefined;
  findTransformMetadatas(type: DtoClass, field: string, direction: number): TransformMetadata[];
  getExposedProperties(type: DtoClass, direction: number): string[];
  getStrategy(type: DtoClass): 'excludeAll' | 'exposeAll' | 'none';
  getAncestors(type: DtoClass): DtoClass[];
  _typeMetadatas: Notes;
  _transformMetadatas: Notes;
  _exposeMetadatas: Notes;
  _excludeMetadatas: Notes;
}

/** What `plainToInstance` and `instanceToPlain` run. */
export interface TransformExecutor {
  transform(source: unknown, value: unknown, type: unknown, ...rest: unknown[]): unknown;
  getKeys(type: DtoClass, value: object, isMap: boolean): string[];
  applyCustomTransformations(
    value: unknown,
    type: DtoClass | undefined,
    property: string,
    source: object,
    direction: number,
  ): unknown;
}

export interface TransformerBuild {
  defaultMetadataStorage: TransformerStorage;
  TransformOperationExecutor: new (direction: number, options: object) => TransformExecutor;
}

// Bundlers pass over a package that is absent only if the `require` is written inside a `try`.
function* builds(): Generator<TransformerBuild> {
  try {
    yield {
      ...require('class-transformer/cjs/storage.js'),
      ...require('class-transformer/cjs/TransformOperationExecutor.js'),
    };
  } catch {
    // One of the other builds may be the application's.
  }
  try {
    yield {
      ...require('class-transformer/esm5/storage.js'),
      ...require('class-transformer/esm5/TransformOperationExecutor.js'),
    };
    yield {
      ...require('class-transformer/esm2015/storage.js'),
      ...require('class-transformer/esm2015/TransformOperationExecutor.js'),
    };
  } catch {
    // Only a bundler can load these two.
  }
}

/**
 * Each build of class-transformer keeps its own notes, and a bundler picks which one the bare name
 * means. The application's is the one that sees a class decorated through that name.
 */
export const findTransformer = lazy((): TransformerBuild | 'absent' | 'unreadable' => {
  class Probe {}
  try {
    (require('class-transformer') as typeof import('class-transformer')).Exclude()(Probe);
  } catch {
    return 'absent';
  }
  for (const build of builds()) {
    if (build.defaultMetadataStorage.getStrategy(Probe) === 'excludeAll') return build;
  }
  return 'unreadable';
});

export const notesIn = (storage: TransformerStorage): Notes[] => [
  storage._typeMetadatas,
  storage._transformMetadatas,
  storage._exposeMetadatas,
  storage._excludeMetadatas,
];

/** The fields on which class-transformer wrote here, for the class and those that it extends. */
export function notedFields(storage: TransformerStorage, type: DtoClass) {
  const lineage = [type, ...storage.getAncestors(type)];
  return notesIn(storage).flatMap((notes) =>
    lineage.flatMap((one) => [...(notes.get(one)?.keys() ?? [])]),
  );
}

export const hasNotesOn = (storage: TransformerStorage, type: DtoClass) =>
  notedFields(storage, type).length > 0;

/** The instances that were built from a call's arguments, on which `@Transform` has already run. */
export const builtFromArguments = new WeakSet<object>();
