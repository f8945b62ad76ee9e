import { getMetadataStorage, IsInt } from 'class-validator';
import { definitionError, echo } from '../support';
import { dto } from './dto-support';

// As under webpack: the bare name gives the esm5 build, whose metadata the cjs one does not see.
let transformer;
jest.isolateModules(() => {
  for (const file of ['storage.js', 'TransformOperationExecutor.js']) {
    const module = require(`class-transformer/cjs/${file}`);
    jest.doMock(`class-transformer/esm5/${file}`, () => module);
  }
  transformer = require('class-transformer');
});
jest.doMock('class-transformer', () => transformer);

const cents = transformer.Transform(({ value }) => value * 100);
const Payment = dto({ amount: [IsInt(), cents], count: [IsInt()] });
// Its own @Transform on an inherited field is nothing that a copy of Payment should have.
dto({ count: [cents] }, 'Refund', Payment);

it('uses the build that the bare name gives', async () => {
  const result = await echo(Payment).call({ amount: 5, count: 1 });
  expect(result).toSucceedWith({ amount: 500, count: 1 });
});

/** What is left of `PickType` when it copies class-transformer's notes in the wrong build. */
function pick(field) {
  const [store, target] = [getMetadataStorage(), dto({}, 'Picked')];
  for (const rule of store.getTargetValidationMetadatas(Payment, '', false, false)) {
    if (rule.propertyName === field) store.addValidationMetadata({ ...rule, target });
  }
  return target;
}

it('refuses a mapped type that lost a @Transform, and takes one that had none', async () => {
  expect(definitionError(() => echo(pick('amount'))).message).toMatch(
    /amount of Picked lost.*alias/,
  );
  expect(await echo(pick('count')).call({ count: 1 })).toSucceed();
});
