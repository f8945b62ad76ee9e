import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Type } from '@sinclair/typebox';
import Ajv from 'ajv/dist/core';
import { IsString } from 'class-validator';
import { z } from 'zod';
import { echo, object } from '../support';

afterEach(() => jest.restoreAllMocks());

it('loads Ajv at the first call, and the DTO libraries only for a DTO', async () => {
  const program = join(__dirname, '../fixtures/loaded-libraries.ts');
  const { stdout } = await promisify(execFile)(process.execPath, ['--import', 'tsx', program]);
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toEqual([[], ['ajv'], ['ajv', 'class-validator', 'class-transformer']]);
});

it('compiles nothing to register or advertise, and once for any number of calls', async () => {
  class Dto {
    @IsString() a;
  }
  const compile = jest.spyOn(Ajv.prototype, 'compile');
  const tools = [
    Type.Object({ a: Type.String() }),
    object({ a: {} }),
    Dto,
    z.object({ a: z.any() }),
  ].map((params) => echo(params));
  for (const { schema } of tools) expect(schema.properties).toHaveProperty('a');
  expect(compile).not.toHaveBeenCalled();
  for (let round = 0; round < 3; round++) {
    for (const { call } of tools) expect(await call({ a: 'x' })).toSucceed();
  }
  expect(compile).toHaveBeenCalledTimes(3);
});

it('retires each Ajv in time, so that it does not keep every schema for good', async () => {
  const compile = jest.spyOn(Ajv.prototype, 'compile');
  const tools = Array.from({ length: 201 }, (_, n) => echo(object({ n: { const: n } })));
  for (const [n, { call }] of tools.entries()) await call({ n });
  expect(new Set(compile.mock.contexts).size).toBeGreaterThan(1);
  expect(await tools[0].call({ n: 0 })).toSucceed();
});
