import 'reflect-metadata';
import { Exclude, Expose, instanceToPlain, Transform, Type } from 'class-transformer';
import { IsInt } from 'class-validator';
import { callOnce, collect, echo, tool } from '../support';
import { loadTool } from 'toolwright';

class User {
  name = 'Ada';
  @Exclude() passwordHash = 'secret';
}

const resultOf = (value) => callOnce(tool('get', () => value));
const textOf = async (value) => (await resultOf(value)).resultForLlm;
const ada = '{"name":"Ada"}';

it.each([
  [new User(), ada],
  [new (class extends User {})(), ada],
  [{ a: [{ b: new User() }] }, `{"a":[{"b":${ada}}]}`],
  [new Map([['a', new User()]]), `{"a":${ada}}`],
  [new Map([[new User(), new Set([new User()])]]), `[[${ada},[${ada}]]]`],
  [Object.assign(new (class Page {})(), { top: new User() }), `{"top":${ada}}`],
  [{ toJSON: () => new User() }, ada],
])('keeps an excluded field from the model: %#', async (value, text) => {
  expect(await textOf(value)).toBe(text);
});

it('does so for each value of a generator, and leaves origin whole', async () => {
  const users = loadTool(
    tool('list', async function* () {
      yield new User();
      yield [new User()];
    }),
  );
  const results = await collect(users.stream());
  expect(results.map(({ resultForLlm }) => resultForLlm)).toEqual([ada, `[${ada}]`]);
  expect(results[0].origin).toStrictEqual(new User());
});

it('agrees with instanceToPlain, and writes nothing to the instance', async () => {
  class Cat {
    @Exclude() chip = 1;
  }
  const discriminator = { property: 'kind', subTypes: [{ name: 'cat', value: Cat }] };
  @Exclude()
  class Profile {
    internal = 1;
    @Expose({ name: 'user_id' }) id = 7;
    @Expose({ groups: ['admin'] }) salary = 1;
    @Expose() @Transform(({ value }) => value.slice(-4), { toPlainOnly: true }) card = '12345678';
    @Expose() @Transform(({ value }) => value.name) role = { name: 'owner' };
    @Expose() @Type(() => User) friends = [{ name: 'Bo', passwordHash: 'secret' }];
    @Expose() @Type(() => Object, { discriminator }) pet = new Cat();
    @Expose() get double() {
      return this.id * 2;
    }
    @Expose() greet() {
      return 'hi';
    }
  }
  const profile = new Profile();
  expect(JSON.parse(await textOf(profile))).toEqual(instanceToPlain(new Profile()));
  expect(profile).toStrictEqual(new Profile());
});

it('hides what a subclass excludes, under the @Type of its parent', async () => {
  class Admin extends User {
    @Exclude() key = 'secret';
  }
  class Team {
    @Type(() => User) lead = new Admin();
  }
  expect(await textOf(new Team())).toBe(`{"lead":${ada}}`);
});

it('holds toJSON to @Exclude, and shows nothing that toJSON hid', async () => {
  class Row extends User {
    cursor = 1;
    toJSON() {
      return { name: this.name, passwordHash: this.passwordHash };
    }
  }
  expect(await textOf(new Row())).toBe(ada);
});

it.each([
  ['a spread', (row) => ({ ...row })],
  ['a deep copy', (row) => JSON.parse(JSON.stringify({ ...row }))],
  ['a new list', (row) => ({ ...row, all: row.all.slice() })],
  ['instanceToPlain', instanceToPlain],
])('applies @Type and @Transform once to what toJSON gives by %s', async (_, copy) => {
  class Row {
    @Type(() => User) one = { ...new User() };
    @Type(() => User) all = [{ ...new User() }];
    @Transform(({ value }) => `*${value.slice(4)}`) card = '12345678';
    toJSON() {
      return copy(this);
    }
  }
  expect(await textOf(new Row())).toBe(`{"one":${ada},"all":[${ada}],"card":"*5678"}`);
});

it('renders the values in an instance as it does anywhere else', async () => {
  const values = { big: 2n ** 64n, at: new Date(0), map: new Map([[1, 2]]), set: new Set([NaN]) };
  expect(await textOf(Object.assign(new User(), values))).toBe(
    await textOf({ name: 'Ada', ...values }),
  );
});

it('refuses a cycle, unless it runs through an excluded field', async () => {
  class Node {
    @Type(() => Node) next;
    @Exclude() parent = this;
  }
  const node = new Node();
  expect(await textOf(node)).toBe('{}');
  node.next = node;
  expect(await resultOf(node)).toFailWith('invalid_return', 'cycle');
});

it('does not run a @Transform again on the arguments that a tool gives back', async () => {
  class Payment {
    @Transform(({ value }) => value * 100) @IsInt() amount;
  }
  expect((await echo(Payment).call({ amount: 5 })).resultForLlm).toBe('{"amount":500}');
});
