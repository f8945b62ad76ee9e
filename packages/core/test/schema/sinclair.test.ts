import { Type } from '@sinclair/typebox';
import { definitionError, echo } from '../support';
import { describeTypeBox } from './typebox-contract';

describeTypeBox(Type, {
  codec: (type, decode) => Type.Transform(type).Decode(decode).Encode(String),
  recursive: (build) => Type.Recursive(build),
});

it('refuses Type.Date at load', () => {
  expect(definitionError(() => echo(Type.Object({ at: Type.Date() }))).code).toBe('invalid_schema');
});

it('follows the references of a module', async () => {
  const module = Type.Module({ Id: Type.Integer(), Order: Type.Object({ id: Type.Ref('Id') }) });
  const { call } = echo(module.Import('Order'));
  expect(await call({ id: 1 })).toSucceedWith({ id: 1 });
  expect(await call({ id: 'one' })).toRejectArgument('id');
});

it('reads schemas made by second copies of their libraries', async () => {
  let second;
  jest.isolateModules(() => (second = { ...require('@sinclair/typebox'), z: require('zod').z }));
  expect(second.Type).not.toBe(Type);
  const length = second.Type.Transform(second.Type.String()).Decode((text) => text.length);
  const typeBox = second.Type.Object({ a: length.Encode(String) });
  const zod = second.z.object({ a: second.z.string().transform((text) => text.length) });
  for (const params of [typeBox, zod]) {
    expect(await echo(params).call({ a: 'four' })).toSucceedWith({ a: 4 });
  }
});
