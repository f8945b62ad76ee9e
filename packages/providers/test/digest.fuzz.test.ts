import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { Digest } from '../src/shared/digest';

it("gives Node's SHA-256 after each value, as stored tags were made with that", () => {
  const text = fc.string({ unit: 'binary', maxLength: 200, size: 'max' });
  const values = fc.array(fc.oneof(fc.jsonValue(), text, fc.constant('\ud83d')), { minLength: 1 });
  const agrees = fc.property(values, (added) => {
    const [ours, nodes] = [new Digest(), createHash('sha256')];
    for (const value of added) {
      nodes.update(JSON.stringify(value));
      expect(ours.add(value).hex(32)).toBe(nodes.copy().digest('hex').slice(0, 32));
    }
  });
  fc.assert(agrees, { seed: 1, numRuns: 100 });
});
