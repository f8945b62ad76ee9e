import { Type } from 'typebox';
import { echo } from '../support';
import { describeTypeBox } from './typebox-contract';

describeTypeBox(Type, {
  codec: (type, decode) => Type.Codec(type).Decode(decode).Encode(String),
  recursive: (build) => Type.Cyclic({ Tree: build(Type.Ref('Tree')) }, 'Tree'),
});

const Even = Type.Refine(
  Type.Integer(),
  (n) => n % 2 === 0,
  () => 'must be even',
);

it('honours a refinement at any depth, and gives its message', async () => {
  const { call, runs } = echo(Type.Object({ ns: Type.Array(Even), n: Type.Optional(Even) }));
  expect(await call({ ns: [2, 3] })).toFailWith('invalid_arguments', /\/ns\/1.*must be even/);
  expect(await call({ ns: [], n: 1 })).toRejectArgument('n');
  expect(await call({ ns: ['3'] })).toRejectArgument('ns/0');
  expect(runs).toEqual([]);
  expect(await call({ ns: ['4'] })).toSucceedWith({ ns: [4] });
});

it('runs a refinement of the root only on a value of the right shape', async () => {
  const Range = Type.Object({ span: Type.Object({ from: Type.Number(), to: Type.Number() }) });
  const { call } = echo(Type.Refine(Range, ({ span }) => span.from < span.to));
  expect(await call({})).toRejectArgument('span');
  expect(await call({ span: { from: 2, to: 1 } })).toRejectArgument('');
  expect(await call({ span: { from: 1, to: 2 } })).toSucceed();
});

it('lets a refinement choose the branch of a union', async () => {
  const Halved = Type.Decode(Even, (n) => n / 2);
  const { call } = echo(Type.Object({ n: Type.Union([Halved, Type.Integer()]) }));
  expect(await call({ n: 4 })).toSucceedWith({ n: 2 });
  expect(await call({ n: 3 })).toSucceedWith({ n: 3 });
});

it('refuses a refinement that answers with a promise, which would let everything through', async () => {
  const { call, runs } = echo(Type.Object({ n: Type.Refine(Type.Number(), async () => false) }));
  expect(await call({ n: 1 })).toFailWith('execution_failed', /synchronous/);
  expect(runs).toEqual([]);
});
