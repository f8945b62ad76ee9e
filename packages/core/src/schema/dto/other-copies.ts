import { lazy } from '../../support/lazy';
import { type ClassValidator, findValidator } from './libraries';
import { type DtoClass, hasNotesOn, type TransformerStorage } from './transformer';

type RuleStore = ReturnType<ClassValidator['getMetadataStorage']>;

const FIX =
  'Install one copy of each (npm dedupe), and either bundle toolwright together with ' +
  'class-validator and class-transformer, or leave all three out of the bundle';

/** Why `storage` may lack what the application declared on the class, if there is a reason. */
export function whyUnseen(type: DtoClass, storage?: TransformerStorage): string | undefined {
  if (otherStorages(storage).some((other) => hasNotesOn(other, type))) {
    return `${type.name} was decorated by a second copy of class-transformer. ${FIX}`;
  }
  if ((storage && hasNotesOn(storage, type)) || !comesFromElsewhere(type, storage))
    return undefined;
  return (
    `${type.name} was decorated by a second copy of class-validator, so its @Transform, @Type ` +
    `and @Exclude would be in a class-transformer that toolwright cannot see. ${FIX}`
  );
}

function otherStorages(own?: TransformerStorage): TransformerStorage[] {
  const loaded = require.cache ?? {};
  return Object.keys(loaded)
    .filter((path) => /class-transformer[\\/]cjs[\\/]storage\.js$/.test(path))
    .map((path) => loaded[path]?.exports?.defaultMetadataStorage as TransformerStorage)
    .filter((storage) => storage?._typeMetadatas && storage !== own);
}

/** All copies of class-validator write to one store, so its entries show who wrote them. */
function comesFromElsewhere(type: DtoClass, storage?: TransformerStorage): boolean {
  const store = (globalThis as { classValidatorMetadataStorage?: RuleStore })
    .classValidatorMetadataStorage;
  const authors = store ? authorsOf(type, store) : [];
  if (!store || authors.length === 0) return false;
  if (authors.some((author) => ownAuthors().includes(author))) return false;
  if (!storage) return true;

  // A second class-validator is harmless if its users are known to share our class-transformer.
  const { _typeMetadatas, _transformMetadatas, _exposeMetadatas, _excludeMetadatas } = storage;
  return ![_typeMetadatas, _transformMetadatas, _exposeMetadatas, _excludeMetadatas]
    .flatMap((notes) => [...notes.keys()])
    .some((seen) => authorsOf(seen, store).some((author) => authors.includes(author)));
}

/** Constraints say more than rules, which helpers such as `PartialType` copy and add to. */
function authorsOf(type: DtoClass, store: RuleStore): unknown[] {
  const rules = store.getTargetValidationMetadatas(type, '', false, false);
  const constraints = rules.flatMap((rule) =>
    store.getTargetValidatorConstraints(rule.constraintCls),
  );
  const entries: object[] = constraints.length > 0 ? constraints : rules;
  return entries.map((entry) => entry.constructor).filter((author) => author !== Object);
}

const ownAuthors = lazy((): unknown[] => {
  const validator = findValidator();
  if (validator === 'absent') return [];
  class WithConstraint {}
  class WithRule {}
  validator.IsString()(WithConstraint.prototype, 'probe');
  validator.Allow()(WithRule.prototype, 'probe');
  const store = validator.getMetadataStorage();
  return [...authorsOf(WithConstraint, store), ...authorsOf(WithRule, store)];
});
