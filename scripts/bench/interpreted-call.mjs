// Prints the microseconds of one call, in a process that may not generate code.
import assert from 'node:assert/strict';
import { built } from './built.mjs';
import { median, timePerRun } from './measure.mjs';
import { jsonSchema, smallResult, VALID } from './side-by-side/work.mjs';

assert.throws(() => new Function(''));
const { defineTool, ToolRegistry } = built();
const registry = new ToolRegistry().register(
  defineTool({ name: 'find', description: 'find', params: jsonSchema(), run: smallResult }),
);
const call = () => registry.call({ id: 'call_0', name: 'find', arguments: VALID });
assert.ok((await call()).ok);

const samples = [];
while (samples.length < 32) samples.push(await timePerRun(call, 50));
process.stdout.write(String(median(samples.slice(1))));
