import { InMemoryMemory } from 'toolwright/agent';
import { describeOutcomes } from './support/describe-outcomes';

describe("InMemoryMemory and a turn's outcome", () =>
  describeOutcomes(() => {
    const memory = new InMemoryMemory();
    return () => memory;
  }));
