import { describeMemoryContract } from 'toolwright/testing';
import { describeReloads } from './support/describe-reloads';
import { newDirectory, open } from './support/places';

describeMemoryContract('FileMemory', () => open(newDirectory()).memory);
describe('FileMemory across a reload', () => describeReloads(newDirectory));
