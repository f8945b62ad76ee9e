import fc from 'fast-check';
import { fuzzing } from '../../core/test/support';
import { forkRecords, indexOf } from '../src/trace/trace-index';
import { exchange } from './helpers';

const spans = fc.array(fc.record({ span: fc.nat(9), parent: fc.nat(9) }), { maxLength: 4 });

let clock = 0;
const recordsOf = (list) =>
  list.flatMap(({ span, parent }) =>
    exchange(`s${span}`, 'text', { parent: `s${parent}`, at: ++clock }),
  );

function readOf(records) {
  const { exchanges, spans, results, chars, tree } = indexOf(records);
  const lines = Array.from(tree.fromTheEnd(), ({ span, depth }) => [span.meta.span_id, depth]);
  return { exchanges, spans, results, chars, lines };
}

it('reads a branch through a reused index just as through a new one', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(spans, spans, spans), { maxLength: 5 }), (rounds) => {
      const trace = [];
      for (const [outer, inner, merged] of rounds) {
        const branch = forkRecords(trace);
        branch.records.push(...recordsOf(outer));
        const nested = forkRecords(branch.records);
        nested.records.push(...recordsOf(inner));
        for (const { records, release } of [nested, branch]) {
          expect(readOf(records)).toEqual(readOf([...records]));
          release();
        }
        trace.push(...recordsOf(merged));
      }
    }),
    fuzzing(100),
  );
});

it('does not read the start of the trace again for the next branch', () => {
  const trace = recordsOf([{ span: 1 }, { span: 2 }]);
  const first = forkRecords(trace);
  const [read] = indexOf(first.records).exchanges;
  first.release();
  expect(indexOf(forkRecords(trace).records).exchanges[0]).toBe(read);
});
