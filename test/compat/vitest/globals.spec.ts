/// <reference types="vitest/globals" />
import { callTool } from 'toolwright/testing';
import { Pay } from './tools';

it('has the matchers with no setup', async () => {
  expect(await callTool(Pay, { lines: [] })).toRejectArgument('amount');
});
