import fc from 'fast-check';
import { layOutJson } from '../page/parts/json-tokens';
import { safeJson, safeLine, safeText } from '../src/safe-text';

const runs = {
  numRuns: Number(process.env.FUZZ_RUNS ?? 300),
  seed: Number(process.env.FUZZ_SEED ?? 8),
};
const unit = fc.oneof(
  fc.constantFrom(...'"\\{}[],: \r\n\x1b\x7f\x9b\u2028\u202e\u2066'),
  fc.string({ unit: 'binary', maxLength: 1 }),
);
const values = fc.jsonValue({ stringUnit: unit, maxDepth: 4 });

it('lays JSON out as JSON.stringify does, however it was spaced', () => {
  const property = fc.property(values, fc.nat(4), (value, indent) => {
    const tokens = layOutJson(JSON.stringify(value, null, indent));
    expect(tokens.map(({ text }) => text).join('')).toBe(JSON.stringify(value, null, 2));
  });
  fc.assert(property, runs);
});

it('lets no control through to a terminal, and changes no JSON value', () => {
  const property = fc.property(fc.string({ unit }), (text) => {
    const shown = (safeText(text) + safeJson(text)).replace(/[\n\t]/g, '') + safeLine(text);
    expect(shown).not.toMatch(/[\p{Cc}\u2028\u202e\u2066]/u);
    expect(JSON.parse(safeJson(text))).toBe(text);
  });
  fc.assert(property, runs);
});
