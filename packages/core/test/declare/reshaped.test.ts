import autobind from 'autobind-decorator';
import * as toolwright from 'toolwright';
import ts from 'typescript';

const { ToolRegistry } = toolwright;

/** Other people's decorators, each written for both dialects. */
const FOREIGN = `
  const isStandard = (second) => typeof second === 'object';
  const wrapped = (target, key, descriptor) => {
    const method = isStandard(key) ? target : descriptor.value;
    const value = function (...args) { return method.apply(this, args); };
    return isStandard(key) ? value : { ...descriptor, value };
  };
  const asGetter = (prototype, key) => {
    const method = prototype[key];
    Object.defineProperty(prototype, key, { get() { return method.bind(this); } });
  };
  const Getters = (type) => void asGetter(type.prototype, 'run');
  const Proxied = (type) => new Proxy(type, {});
  const Extended = (type) => class extends type {};
  const Rewrapped = (type) => Object.assign(function () { return new type(); }, { prototype: type.prototype });
  const Factory = (type) => function () { return new type(); };
  const ProxiedInstance = (type) => class extends type {
    constructor() { super(); return new Proxy(this, {}); }
  };
  const MovedToInstance = (type) => {
    const { run } = type.prototype;
    delete type.prototype.run;
    return class extends type { run = run; };
  };
  const mixIn = (target, source) => {
    for (const key of Object.getOwnPropertyNames(source.prototype)) {
      Object.defineProperty(target.prototype, key, Object.getOwnPropertyDescriptor(source.prototype, key));
    }
  };
  const copyMethods = (target, source) => {
    const { constructor, ...methods } = Object.getOwnPropertyDescriptors(source.prototype);
    Object.defineProperties(target.prototype, methods);
  };
  const With = (source) => (type) => void copyMethods(type, source);
  const Patched = ({ prototype }) => void (prototype.run = wrapped(prototype.run, {}));
`;

const TOOL = `@Tool({ name: 'pay', description: 'Pays.' })`;
const GUARD = '@RequireApproval()';
const RUN = 'run() { return pay(); }';
const RESHAPERS = 'Getters Proxied Extended Rewrapped Factory ProxiedInstance MovedToInstance';

const MIXINS = [
  `${GUARD} class Mixin { @wrapped ${RUN} }`,
  `@Patched ${GUARD} class Mixin { ${RUN} }`,
  `@Getters ${GUARD} class Mixin { ${RUN} }`,
  `@Timeout(1000) class Mixin { @wrapped ${GUARD} ${RUN} }`,
  `class Mixin { ${GUARD} @wrapped ${RUN} }`,
  `class Mixin { @Timeout(1000) @wrapped ${GUARD} ${RUN} }`,
  `class Mixin { @wrapped ${GUARD} ${RUN} } new Mixin();`,
  `${GUARD} class Money {} class Mixin extends Money { @Timeout(1000) ${RUN} }`,
  `class Money { ${GUARD} run() {} } class Mixin extends Money { @Timeout(1000) ${RUN} }`,
];
/** Standard decorators never show this class, unless its constructor is copied too. */
const WRAPPED_MIXIN = `class Mixin { @wrapped ${GUARD} ${RUN} }`;

const copiesOf = (mixin) => [
  `${mixin} ${TOOL} class Pay {} mixIn(Pay, Mixin);`,
  `${mixin} ${TOOL} class Pay {} copyMethods(Pay, Mixin);`,
  `${mixin} ${TOOL} @With(Mixin) class Pay {}`,
];

const CASES = [
  ...MIXINS.flatMap(copiesOf),
  `${WRAPPED_MIXIN} ${TOOL} class Pay {} mixIn(Pay, Mixin);`,
  `${GUARD} class Mixin { ${RUN} } ${TOOL} class Pay {} Patched(Mixin); copyMethods(Pay, Mixin);`,
  `class Mixin { ${GUARD} ${RUN} } ${TOOL} class Pay {} mixIn(Pay, Mixin); Patched(Pay);`,
  `${GUARD} class Money {} class Mixin extends Money { ${RUN} } ${TOOL} class Pay {} mixIn(Pay, Mixin);`,
  `${GUARD} class Mixin { pay() { return pay(); } } class Pay { ${TOOL} pay() {} } copyMethods(Pay, Mixin);`,
  ...RESHAPERS.split(' ').flatMap((reshaper) => [
    `${GUARD} @${reshaper} ${TOOL} class Pay { ${RUN} }`,
    `@${reshaper} ${TOOL} ${GUARD} class Pay { ${RUN} }`,
    `@${reshaper} ${TOOL} class Pay { ${GUARD} ${RUN} }`,
    `@${reshaper} ${TOOL} class Pay { @wrapped ${GUARD} @wrapped ${RUN} }`,
    `@${reshaper} class Pay { ${GUARD} @wrapped ${TOOL} ${RUN} }`,
    `@${reshaper} class Pay { ${TOOL} @wrapped ${GUARD} ${RUN} }`,
  ]),
  `class Mixin { ${GUARD} ${RUN} } ${TOOL} class Pay {} mixIn(Pay, Mixin);`,
  `${GUARD} class Mixin { ${RUN} } ${TOOL} class Pay {} mixIn(Pay, Mixin);`,
  `class Plain { ${RUN} } ${GUARD} class Guarded extends Plain {} ${TOOL} class Pay {} mixIn(Pay, Plain);`,
  `${GUARD} class Money {} class Mixin extends Money { ${TOOL} ${RUN} } new Mixin(); ${TOOL} class Pay {} mixIn(Pay, Mixin);`,
  `class Mixin { ${RUN} } ${TOOL} ${GUARD} class Pay {} mixIn(Pay, Mixin);`,
];

const LEGACY_CASES = [
  ...copiesOf(WRAPPED_MIXIN).slice(1),
  ...copiesOf(`class Mixin { @autobind ${GUARD} ${RUN} }`),
  `${TOOL} class Pay { ${GUARD} @autobind ${RUN} }`,
  `${TOOL} class Pay { @autobind ${GUARD} ${RUN} }`,
  `class Pay { ${TOOL} @autobind ${GUARD} ${RUN} }`,
  `@autobind class Pay { ${TOOL} ${GUARD} ${RUN} }`,
];

function build(source, experimentalDecorators, pay, globals = {}) {
  const code = ts.transpile(`${FOREIGN} ${source}`, { target: 'es2022', experimentalDecorators });
  const scope = { ...toolwright, autobind, pay, ...globals };
  return new Function(...Object.keys(scope), `${code}; return Pay;`)(...Object.values(scope));
}

describe.each([
  ['legacy', [...CASES, ...LEGACY_CASES]],
  ['standard', CASES],
])('under %s decorators', (dialect, cases) => {
  it.each(cases)('the guard holds in %s', async (source) => {
    const pay = jest.fn(() => 'paid');
    const registry = new ToolRegistry().register(build(source, dialect === 'legacy', pay));
    expect((await registry.call({ name: 'pay' })).error?.code).toBe('approval_required');
    expect(pay).not.toHaveBeenCalled();
    expect((await registry.call({ name: 'pay' }, { approved: true })).origin).toBe('paid');
  });

  it.each([
    `class Plain { ${RUN} } ${TOOL} ${GUARD} class Other {} ${TOOL} class Pay {} mixIn(Other, Plain); mixIn(Pay, Plain);`,
    `class Base { run() {} } class Plain { ${RUN} } ${GUARD} class Other extends Base {} ${TOOL} class Pay {} copyMethods(Other, Plain); copyMethods(Pay, Plain);`,
    `class Base { ${TOOL} ${GUARD} ${RUN} } class Pay extends Base { @RequireApproval(() => false) ${RUN} }`,
    `${GUARD} class Base { ${TOOL} ${RUN} } @Rewrapped @RequireApproval(() => false) class Pay extends Base {}`,
    `class Mixin { @Timeout(1000) ${RUN} } ${TOOL} class Pay {} copyMethods(Pay, Mixin);`,
  ])('no guard is added, and nothing is warned of, in %s', async (source) => {
    const logger = { warn: jest.fn() };
    const Pay = build(source, dialect === 'legacy', () => 'paid');
    const registry = new ToolRegistry({ logger }).register(Pay);
    expect((await registry.call({ name: 'pay' })).origin).toBe('paid');
    expect(logger.warn).not.toHaveBeenCalled();
  });
});

it("does not put a subclass's guard on its parent", async () => {
  const Pay = build(
    `class Pay { ${TOOL} ${RUN} } ${GUARD} class Child extends Pay {} new Child();`,
    false,
    () => 1,
  );
  expect((await new ToolRegistry().register(Pay).call({ name: 'pay' })).ok).toBe(true);
});

it('warns of a copied method if its compiler gives decorators no metadata', () => {
  const source = `class Mixin { ${TOOL} ${RUN} } class Pay {} copyMethods(Pay, Mixin);`;
  const Pay = build(source, false, undefined, { Symbol: undefined });
  const logger = { warn: jest.fn() };
  new ToolRegistry({ logger }).register(Pay);
  expect(logger.warn).toHaveBeenCalledWith(
    expect.stringContaining('was copied from another class'),
  );
});

it('refuses a tool whose method has become something else', () => {
  const Pay = build(`class Pay { ${TOOL} ${RUN} } Pay.prototype.run = 1;`, true);
  expect(() => new ToolRegistry().register(Pay)).toThrow(/Pay.run: a tool must be a method/);
});

it('makes a tool of a copied method only under standard decorators', () => {
  const source = `class Mixin { ${TOOL} ${RUN} } class Pay {} copyMethods(Pay, Mixin);`;
  expect(new ToolRegistry().register(build(source, false)).has('pay')).toBe(true);
  expect(() => new ToolRegistry().register(build(source, true))).toThrow('it has none');
});
