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
`;

const TOOL = `@Tool({ name: 'pay', description: 'Pays.' })`;
const GUARD = '@RequireApproval()';
const RUN = 'run() { return pay(); }';
const RESHAPERS = 'Getters Proxied Extended Rewrapped Factory ProxiedInstance MovedToInstance';

const CASES = [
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
  `${TOOL} class Pay { ${GUARD} @autobind ${RUN} }`,
  `${TOOL} class Pay { @autobind ${GUARD} ${RUN} }`,
  `class Pay { ${TOOL} @autobind ${GUARD} ${RUN} }`,
  `@autobind class Pay { ${TOOL} ${GUARD} ${RUN} }`,
];

function build(source, experimentalDecorators, pay) {
  const code = ts.transpile(`${FOREIGN} ${source}`, { target: 'es2022', experimentalDecorators });
  const scope = { ...toolwright, autobind, pay };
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
});

it("does not put a subclass's guard on its parent", async () => {
  const Pay = build(
    `class Pay { ${TOOL} ${RUN} } ${GUARD} class Child extends Pay {} new Child();`,
    false,
    () => 1,
  );
  expect((await new ToolRegistry().register(Pay).call({ name: 'pay' })).ok).toBe(true);
});

it('warns of a copied method whose class it cannot know', () => {
  const Pay = build(`class Mixin { ${TOOL} ${RUN} } class Pay {} mixIn(Pay, Mixin);`, false);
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
