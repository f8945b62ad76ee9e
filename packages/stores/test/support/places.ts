import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { dropSchema, openStore } from './open';

// Whatever is made here goes when its test ends.
const cleanUps = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

export const afterTest = (cleanUp) => void cleanUps.push(cleanUp);

export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'toolwright-stores-'));
  afterTest(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const newDirectory = () => ({ directory: join(scratch(), 'store') });

export function newSchema() {
  const schema = `Test-${randomBytes(6).toString('hex')}`;
  afterTest(() => dropSchema(schema));
  return { schema };
}

/** A store that shares nothing with the others but its place, as after a restart. */
export function open(place, poolOptions = {}) {
  const opened = openStore(place, poolOptions);
  afterTest(opened.close);
  return opened;
}

export const reopener = (place) => () => open(place).memory;
