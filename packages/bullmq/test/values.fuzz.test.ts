import fc from 'fast-check';
import { decodeValue, encodeValue, requireJson } from '../src/values';

const runs = {
  numRuns: Number(process.env.FUZZ_RUNS ?? 200),
  seed: Number(process.env.FUZZ_SEED ?? 7),
};

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(fc.string(), fc.constantFrom('date', null, true, NaN, -Infinity), fc.integer()),
    fc.bigInt(),
    fc.date({ noInvalidDate: true }),
    fc.uint8Array().map((bytes) => Buffer.from(bytes)),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.array(tie('value'), { maxLength: 3 }).map((items) => new Set(items)),
    fc.array(fc.tuple(fc.string(), tie('value')), { maxLength: 3 }).map((all) => new Map(all)),
    fc.dictionary(fc.constantFrom('$type', 'value', '__proto__', 'a'), tie('value')),
  ),
}));

test("a result's value crosses unchanged, even one that looks like the encoding", () => {
  fc.assert(
    fc.property(value, (given) => void expect(decodeValue(encodeValue(given))).toEqual(given)),
    runs,
  );
});

test('an error crosses as its name and message alone', () => {
  const error = Object.assign(new TypeError('Bad.'), { token: 'private' });
  expect(decodeValue(encodeValue([error]))).toEqual([{ name: 'TypeError', message: 'Bad.' }]);
});

test('deps may be any JSON, and nothing else', () => {
  fc.assert(
    fc.property(fc.json(), (text) => {
      expect(JSON.stringify(requireJson(JSON.parse(text), 'deps'))).toBe(text);
    }),
    runs,
  );
  for (const part of [new Date(), new Map(), 1n, NaN, () => {}, Promise.resolve()]) {
    expect(() => requireJson({ list: [{ part }] }, 'deps')).toThrow('its part "part" is not');
  }
});
