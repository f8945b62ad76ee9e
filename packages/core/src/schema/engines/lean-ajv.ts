import Ajv, { _, type CodeKeywordDefinition, type KeywordCxt, type Options } from 'ajv/dist/core';
import applicators from 'ajv/dist/vocabularies/applicator';
import core from 'ajv/dist/vocabularies/core';
import format from 'ajv/dist/vocabularies/format';
import next from 'ajv/dist/vocabularies/next';
import unevaluated from 'ajv/dist/vocabularies/unevaluated';
import validation from 'ajv/dist/vocabularies/validation';

type Keyword = (typeof core)[number];
type Mend = (cxt: KeywordCxt, writeOwnCode: () => void) => void;

/** For a list too short to set its flag, Ajv reads one that is unset, or left by an earlier list. */
const MENDS: Record<string, Mend> = {
  // Without a block of its own, the flag decides whether the later keywords are checked at all.
  prefixItems: ({ gen }, writeOwnCode) => gen.block(writeOwnCode),
  contains(cxt, writeOwnCode) {
    const { minContains: min = 1, maxContains: max } = cxt.parentSchema as Record<string, number>;
    cxt.setParams({ min, max });
    if (min > 0) cxt.fail(_`${cxt.data}.length === 0`);
    writeOwnCode();
  },
};

function mended(word: Keyword): Keyword {
  const own = word as CodeKeywordDefinition;
  const mend = MENDS[String(own.keyword)];
  return mend ? { ...own, code: (cxt, type) => mend(cxt, () => own.code(cxt, type)) } : word;
}

/**
 * Ajv for draft 2020-12, without what a normalised schema never needs: meta-schemas, dynamic
 * references and the discriminator. That keeps 15 kB out of a user's bundle.
 */
export function leanAjv(options: Options): Ajv {
  const ajv = new Ajv({ ...options, next: true, unevaluated: true });
  for (const words of [core, validation, applicators(true), format, next, unevaluated]) {
    ajv.addVocabulary(words.map(mended));
  }
  return ajv;
}
