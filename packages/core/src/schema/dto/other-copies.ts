import { lazy } from '../../support/lazy';
import { type ClassValidator, findValidator } from './libraries';
import {
  type DtoClass,
  hasNotesOn,
  notedFields,
  notesIn,
  type TransformerStorage,
} from './transformer';

type RuleStore = ReturnType<ClassValidator['getMetadataStorage']>;

const FIX =
  'Install one copy of each (npm dedupe), and either bundle toolwright together with ' +
  'class-validator and class-transformer, or leave all three out of the bundle';

const ruleStore = () =>
  (globalThis as { classValidatorMetadataStorage?: RuleStore }).classValidatorMetadataStorage;

/** Why `storage` may lack what the application declared on the class, if there is a reason. */
export function whyUnseen(type: DtoClass, storage?: TransformerStorage): string | undefined {
  const name = type.name || 'a class';
  const lost = storage && fieldLostInMapping(type, storage);
  if (lost !== undefined) {
    return (
      `the field ${lost} of ${name} lost its class-transformer decorators, as PartialType and the ` +
      `like copy them only within one CommonJS build. Install one copy (npm dedupe), and bundle ` +
      `that build or none: in webpack, alias 'class-transformer$' to 'class-transformer/cjs/index.js'`
    );
  }
  if (otherStorages(storage).some((other) => hasNotesOn(other, type))) {
    return `${name} was decorated by a second copy of class-transformer. ${FIX}`;
  }
  if ((storage && hasNotesOn(storage, type)) || !comesFromElsewhere(type, storage))
    return undefined;
  return (
    `${name} was decorated by a second copy of class-validator, so its @Transform, @Type ` +
    `and @Exclude would be in a class-transformer that toolwright cannot see. ${FIX}`
  );
}

/** A mapped type holds plain copies of its source's rules, which lead back to the source. */
function fieldLostInMapping(type: DtoClass, storage: TransformerStorage): string | undefined {
  const store = ruleStore();
  const kept = notedFields(storage, type);
  const copies = store
    ?.getTargetValidationMetadatas(type, '', false, false)
    .filter((rule) => rule.constructor === Object && !kept.includes(rule.propertyName));
  if (!store || !copies?.length) return undefined;

  const names = new Set(copies.map((copy) => copy.propertyName));
  const byClass = Object(store).validationMetadatas as Map<unknown, typeof copies>;
  const originals = [...byClass.values()].flatMap((rules) =>
    rules.filter((rule) => rule.constructor !== Object && names.has(rule.propertyName)),
  );
  const parts = ['propertyName', 'type', 'constraintCls', 'constraints', 'groups'] as const;
  return copies.find((copy) => {
    // Two classes may share a custom rule, and then either could be the source.
    const sources = originals.filter((rule) => parts.every((part) => rule[part] === copy[part]));
    const isNoted = ({ target }: (typeof sources)[number]) =>
      notedFields(storage, target as DtoClass).includes(copy.propertyName);
    return sources.length > 0 && sources.every(isNoted);
  })?.propertyName;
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
  const store = ruleStore();
  const authors = store ? authorsOf(type, store) : [];
  if (!store || authors.length === 0) return false;
  if (authors.some((author) => ownAuthors().includes(author))) return false;
  if (!storage) return true;

  // A second class-validator is harmless if its users are known to share our class-transformer.
  return !notesIn(storage)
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
