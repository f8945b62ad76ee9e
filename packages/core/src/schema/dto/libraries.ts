import type { ValidationExecutor } from 'class-validator/types/validation/ValidationExecutor';
import { lazy } from '../../support/lazy';
import { SchemaFault } from '../json-schema';
import { findTransformer } from './transformer';

export type ClassValidator = typeof import('class-validator') & {
  ValidationExecutor: typeof ValidationExecutor;
};

/**
 * `validateSync` passes over async rules and `validate` always waits. The executor behind both says
 * whether there is anything to wait for. It holds no rules: every build reads one global store.
 */
export const findValidator = lazy((): ClassValidator | 'absent' => {
  try {
    return {
      ...require('class-validator'),
      ...require('class-validator/cjs/validation/ValidationExecutor.js'),
    };
  } catch {
    return 'absent';
  }
});

export const UNREADABLE_TRANSFORMER =
  "class-transformer's metadata cannot be read. Use class-transformer 0.5, and do not alias it " +
  'to a single-file build';

/** The application's own copies of the two libraries, loaded when the first DTO is. */
export const dtoLibraries = lazy(() => {
  const [validator, transformer] = [findValidator(), findTransformer()];
  if (validator === 'absent' || transformer === 'absent') {
    throw new SchemaFault(
      'a DTO needs two more packages: install class-validator and class-transformer. ' +
        'If your build bundles them, bundle toolwright too',
    );
  }
  if (transformer === 'unreadable') throw new SchemaFault(UNREADABLE_TRANSFORMER);
  if (!(Object(validator.getMetadataStorage?.()).validationMetadatas instanceof Map)) {
    throw new SchemaFault(
      'this class-validator is not supported. Use 0.14 or 0.15, and only one of them',
    );
  }
  return { validator, transformer, storage: transformer.defaultMetadataStorage };
});
