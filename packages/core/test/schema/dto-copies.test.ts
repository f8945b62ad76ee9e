import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import * as ours from 'class-transformer';
import * as is from 'class-validator';
import { callOnce, definitionError, echo, tool } from '../support';
import { dto } from './dto-support';

/** A second copy, as an application has that bundles a library, or installs it twice. */
function copyOf(name) {
  let copy;
  jest.isolateModules(() => (copy = require(name)));
  return copy;
}

// Toolwright loads its own copies now, before any is isolated.
echo(dto({ a: [is.IsInt()] }));

const cents = ({ Transform }) => Transform(({ value }) => value * 100);

describe('a class that other copies decorated', () => {
  const [validator, transformer] = ['class-validator', 'class-transformer'].map(copyOf);
  const Payment = dto({ amount: [validator.IsInt(), cents(transformer)] }, 'Payment');

  it('fails to load, and names the fix', () => {
    expect(definitionError(() => echo(Payment)).message).toMatch(/Payment.*second copy.*dedupe/);
  });

  it('is withheld as a result', async () => {
    const result = await callOnce(tool('pay', () => [new Payment()]));
    expect(result).toFailWith('invalid_return', 'second copy');
  });
});

it('takes a second class-validator whose users share our class-transformer', async () => {
  const { IsInt } = copyOf('class-validator');
  const [Payment, Plain] = [dto({ amount: [IsInt(), cents(ours)] }), dto({ n: [IsInt()] })];
  expect((await echo(Payment).call({ amount: 5 })).origin.amount).toBe(500);
  expect(await echo(Plain).call({ n: 1.5 })).toRejectArgument('n');
});

it('refuses a class that a second installed class-transformer decorated', () => {
  const folder = mkdtempSync(join(tmpdir(), 'toolwright-'));
  const installed = join(folder, 'node_modules/class-transformer/cjs');
  cpSync(dirname(require.resolve('class-transformer')), installed, { recursive: true });
  const Payment = dto({ amount: [is.IsInt(), cents(require(installed))] });
  rmSync(folder, { recursive: true });
  expect(definitionError(() => echo(Payment)).message).toContain(
    'second copy of class-transformer',
  );
});
