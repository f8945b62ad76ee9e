import { describeMemoryContract } from 'toolwright/testing';
import { describeOutcomes } from './support/describe-outcomes';
import { describeProcesses } from './support/describe-processes';
import { describeReloads } from './support/describe-reloads';
import { newSchema, open, reopener } from './support/places';

describeMemoryContract('PostgresMemory', () => open(newSchema()).memory);
describeMemoryContract(
  'PostgresMemory on a pool of one',
  () => open(newSchema(), { max: 1 }).memory,
);
describe('PostgresMemory across a reload', () => describeReloads(newSchema));
describe('PostgresMemory across processes', () => void describeProcesses(newSchema));
describe("PostgresMemory and a turn's outcome", () =>
  describeOutcomes(() => reopener(newSchema())));
