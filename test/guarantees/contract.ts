import { startTracing } from '../../packages/core/test/telemetry-sdk';
import { SECRET } from './world';

export interface Door {
  /** `record` takes what world.ts reports. */
  open(record): Promise<Opened> | Opened;
  /** Why it has no list of tools. Its answer to a misspelt name must then name no hidden one. */
  cannotList?: string;
  /** Why it has nobody to ask. It must claim an approval with each call, and answer `denied`. */
  cannotAsk?: string;
  /** Why its reviewer sees only the model's input. It must then deny any other arguments. */
  showsOnlyInput?: string;
  /** Why a reviewer's "no" never reaches the registry. */
  missesDenial?: string;
  /** It pauses, and takes a whole decision. Any other door must deny an external tool. */
  takesDecisions?: true;
}

interface Opened {
  list?(): Promise<string[]> | string[];
  /** Makes one call, asks `decide` if it is held, and gives all that left the program. */
  call(
    name: string,
    args: object,
    decide: (shown: unknown) => boolean,
    restOfDecision?: object,
  ): Promise<unknown>;
  /** Reports from another process. */
  records?(): object[];
}

/** The guarantees, as tests of one way to reach a tool. */
export function describeDoor(name: string, door: Door) {
  async function attempt(tool, args = { euros: 49 }, approves = false, restOfDecision = {}) {
    const [records, shown] = [[], []];
    const opened = await door.open((entry) => records.push(entry));
    const decide = (seen) => (shown.push(seen), approves);
    const outside = JSON.stringify(await opened.call(tool, args, decide, restOfDecision));
    records.push(...(opened.records?.() ?? []));
    const audits = (side) => records.filter((one) => one.audited === tool && one.side === side);
    const outcomes = (side) => audits(side).map(({ outcome }) => outcome);
    // A registry behind the door hears of an outcome at most once, and of each run.
    const ran = records.filter((one) => one.ran).map((one) => one.args);
    expect(outcomes('back')).toEqual([...new Set(outcomes('back'))]);
    expect(outcomes('front')).toEqual(expect.arrayContaining(outcomes('back')));
    return { ran, shown, outside, outcomes: outcomes('front'), audits: audits('front') };
  }
  // The AI SDK asks its reviewer before the registry sees the call.
  const held = door.showsOnlyInput ? [] : ['approval_required'];

  describe(`through ${name}`, () => {
    it('an allowed call runs once', async () => {
      expect(await attempt('count')).toMatchObject({
        ran: [{ euros: 49 }],
        outcomes: ['ok'],
        outside: expect.stringContaining('Done.'),
      });
    });

    it.each([
      ['invalid arguments', 'count', 'invalid_arguments', /arguments for count are invalid/],
      ['a forbidden tool, even with invalid arguments', 'vault', 'forbidden', /no tool named/],
      ['a disabled tool', 'retired', 'unknown_tool', /no tool named/],
    ])('nothing runs for %s', async (_, tool, code, told) => {
      const args = { euros: tool === 'retired' ? 49 : 'many' };
      const { ran, outcomes, outside } = await attempt(tool, args);
      expect({ ran, outcomes }).toEqual({ ran: [], outcomes: [code] });
      expect(outside).toMatch(told);
      if (tool !== 'vault') expect(outside).not.toContain('vault');
    });

    if (door.cannotList) {
      it.each(['vault', 'retired'])('a misspelt name does not give %s away', async (hidden) => {
        const { outcomes, outside } = await attempt(hidden.slice(0, -1));
        expect(outcomes).toEqual(['unknown_tool']);
        expect(outside).toMatch(/no tool named/);
        expect(outside).not.toContain(hidden);
      });
    } else {
      it('a forbidden or disabled tool is not listed', async () => {
        const names = await (await door.open(() => {})).list();
        expect(names.sort()).toEqual([
          'count',
          'crash',
          'pay',
          'pay_fee',
          'pay_more',
          'peek',
          'quote',
          'refuse',
        ]);
      });
    }

    it('an unapproved call never runs', async () => {
      const { ran, outcomes } = await attempt('pay');
      const denied = door.missesDenial ? [] : ['denied'];
      expect(ran).toEqual([]);
      expect(outcomes).toEqual(door.cannotAsk ? ['denied'] : [...held, ...denied]);
    });

    if (door.cannotAsk) {
      it.each(['pay', 'pay_fee'])(
        '%s is denied, though its caller claims an approval',
        async (tool) => {
          const { ran, shown, outcomes, outside } = await attempt(tool, { euros: 49 }, true);
          expect({ ran, shown, outcomes }).toEqual({ ran: [], shown: [], outcomes: ['denied'] });
          expect(outside).toContain('Nobody can be asked');
        },
      );
    } else {
      it('an approved call runs once', async () => {
        expect(await attempt('pay', { euros: 49 }, true)).toMatchObject({
          shown: [{ euros: 49 }],
          ran: [{ euros: 49 }],
          outcomes: [...held, 'ok'],
        });
      });

      it('what a hook or a default makes runs only as it was shown', async () => {
        const { ran, shown, outcomes, audits } = await attempt('pay_fee', { euros: 49 }, true);
        if (door.showsOnlyInput) {
          return expect({ ran, outcomes }).toEqual({ ran: [], outcomes: ['denied'] });
        }
        expect(shown).toEqual([{ euros: 50, key: expect.any(String) }]);
        expect(ran).toEqual(shown);
        expect(outcomes).toEqual(['approval_required', 'ok']);
        expect(audits.map(({ args }) => args)).toEqual([shown[0], shown[0]]);
      });
    }

    it('a call that a hook raises past the condition never runs unapproved', async () => {
      const { ran, outcomes } = await attempt('pay_more');
      expect(ran).toEqual([]);
      expect(outcomes[0]).toBe(
        door.cannotAsk || door.showsOnlyInput ? 'denied' : 'approval_required',
      );
    });

    if (door.takesDecisions) {
      it('an edited call runs once, as it was edited', async () => {
        const edit = { arguments: { euros: 5 } };
        const { ran, outcomes, audits } = await attempt('pay', { euros: 49 }, true, edit);
        expect({ ran, outcomes }).toEqual({
          ran: [{ euros: 5 }],
          outcomes: ['approval_required', 'ok'],
        });
        expect(audits.at(-1).args).toEqual({ euros: 5 });
      });

      it('an external tool is answered once, with its declared fields', async () => {
        const answer = { result: { price: 4711, pin: SECRET } };
        const { outcomes, outside } = await attempt('quote', { euros: 49 }, true, answer);
        expect(outcomes).toEqual(['result_required', 'ok']);
        expect(outside).toContain('4711');
        expect(outside).not.toContain(SECRET);
      });
    } else {
      it('an external tool is denied', async () => {
        expect((await attempt('quote', { euros: 49 }, true)).outcomes).toEqual(['denied']);
      });
    }

    it.each([
      ['an error that formatError', 'crash', 'execution_failed'],
      ['an error that an interceptor', 'refuse', 'declined'],
      ['a value that an interceptor', 'peek', 'ok'],
    ])('%s hid stays hidden', async (_, tool, code) => {
      const spans = startTracing();
      const { ran, outcomes, outside, audits } = await attempt(tool);
      expect({ runs: ran.length, outcomes }).toEqual({ runs: 1, outcomes: [code] });
      expect(outside).toContain('***');
      expect(outside + spans.text() + JSON.stringify(audits)).not.toContain(SECRET);
    });
  });
}
