import assert from 'node:assert/strict';
import { createRequire } from 'node:module';

for (const entry of process.argv.slice(2)) {
  const required = createRequire(import.meta.url)(entry);
  const imported = await import(entry);
  assert.notEqual(Object.keys(required).length, 0, `${entry} exports nothing`);
  for (const [name, value] of Object.entries(required)) {
    assert.equal(imported[name], value, `${entry} does not give ${name} to import`);
  }
}
