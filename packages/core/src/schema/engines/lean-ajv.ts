import Ajv, { type Options } from 'ajv/dist/core';
import applicators from 'ajv/dist/vocabularies/applicator';
import core from 'ajv/dist/vocabularies/core';
import format from 'ajv/dist/vocabularies/format';
import next from 'ajv/dist/vocabularies/next';
import unevaluated from 'ajv/dist/vocabularies/unevaluated';
import validation from 'ajv/dist/vocabularies/validation';

/**
 * Ajv for draft 2020-12, without what a normalised schema never needs: meta-schemas, dynamic
 * references and the discriminator. That keeps 15 kB out of a user's bundle.
 */
export function leanAjv(options: Options): Ajv {
  const ajv = new Ajv({ ...options, next: true, unevaluated: true });
  for (const words of [core, validation, applicators(true), format, next, unevaluated]) {
    ajv.addVocabulary(words);
  }
  return ajv;
}
