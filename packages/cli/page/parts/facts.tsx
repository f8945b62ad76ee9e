import { safeLine } from '../../src/safe-text';

export type FactList = Record<string, string | number | undefined>;

/** Terms and their values. A term with no value is left out. */
export function Facts({ facts }: { facts: FactList }) {
  return (
    <dl class="facts">
      {Object.entries(facts).map(
        ([term, value]) =>
          value !== undefined && (
            <>
              <dt>{term}</dt>
              <dd>{safeLine(value.toLocaleString('en-US'))}</dd>
            </>
          ),
      )}
    </dl>
  );
}
