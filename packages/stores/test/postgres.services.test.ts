import { describeMemoryContract } from 'toolwright/testing';
import { describeProcesses } from './support/describe-processes';
import { describeReloads } from './support/describe-reloads';
import { newSchema, open } from './support/places';

describeMemoryContract('PostgresMemory', () => open(newSchema()).memory);
describeMemoryContract(
  'PostgresMemory on a pool of one',
  () => open(newSchema(), { max: 1 }).memory,
);
describe('PostgresMemory across a reload', () => describeReloads(newSchema));
describe('PostgresMemory across processes', () => void describeProcesses(newSchema));
