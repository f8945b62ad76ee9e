import type { Arbitrary } from 'fast-check';
import { fastCheck } from './values';

/** Any value of a format, where that is safe. A random host or address might be a real one. */
export function randomOfFormat(format: string): Arbitrary<string> | undefined {
  const fc = fastCheck();
  const moments = fc
    .date({ min: new Date(0), max: new Date('2099-12-31'), noInvalidDate: true })
    .map((date) => date.toISOString().slice(0, 19));
  switch (format) {
    case 'date-time':
      return moments.map((moment) => `${moment}Z`);
    case 'date':
      return moments.map((moment) => moment.slice(0, 10));
    case 'time':
      return moments.map((moment) => `${moment.slice(11)}Z`);
    case 'uuid':
      return fc.uuid({ version: 4 });
    default:
      return undefined;
  }
}
