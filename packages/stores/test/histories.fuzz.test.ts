import { InMemoryMemory } from 'toolwright/agent';
import { describeHistories } from './support/describe-histories';
import { newDirectory, open } from './support/places';

describeHistories('InMemoryMemory', 200, () => {
  const memory = new InMemoryMemory();
  return () => memory;
});

describeHistories('FileMemory', 15, () => {
  const place = { ...newDirectory(), fsync: false };
  return () => open(place).memory;
});
