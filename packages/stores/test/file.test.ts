import { describeMemoryContract } from 'toolwright/testing';
import { describeOutcomes } from './support/describe-outcomes';
import { describeReloads } from './support/describe-reloads';
import { newDirectory, open, reopener } from './support/places';

describeMemoryContract('FileMemory', () => open(newDirectory()).memory);
describe('FileMemory across a reload', () => describeReloads(newDirectory));
describe("FileMemory and a turn's outcome", () => describeOutcomes(() => reopener(newDirectory())));
