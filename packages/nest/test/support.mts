import { jest } from '@jest/globals';
import { Module } from '@nestjs/common';
import * as nestCore from '@nestjs/core';
import { ToolRegistry } from 'toolwright';

// Jest compiles the sources' `import()` to `require`, which cannot load Nest 12.
jest.doMock('@nestjs/core', () => nestCore);

export const params = { type: 'object', properties: { id: { type: 'integer' } }, required: ['id'] };

export async function start(...imports) {
  @Module({ imports })
  class AppModule {}
  const options = { logger: false, abortOnError: false };
  const app = await nestCore.NestFactory.createApplicationContext(AppModule, options);
  const registry = app.get(ToolRegistry);
  const answer = async (name, args, deps) =>
    (await registry.call({ name, arguments: args }, { deps })).resultForLlm;
  return { app, registry, answer, names: registry.list().map(({ name }) => name) };
}
