import { clip, preview, type ToolErrorCode, type ToolReturn } from '../../core/src';

/** The part of Jest's matcher context that these matchers use. */
export interface MatcherContext {
  equals(a: unknown, b: unknown): boolean;
}

export interface MatcherResult {
  pass: boolean;
  message(): string;
}

export function verdict(pass: boolean, expectation: string, found: string): MatcherResult {
  return { pass, message: () => `Expected ${pass ? 'not ' : ''}${expectation}.\n\n${found}` };
}

function judge(received: unknown, expectation: string, test: (result: ToolReturn) => boolean) {
  const result = received as ToolReturn | undefined;
  if (typeof result?.resultForLlm !== 'string') {
    const got = 'then' in Object(received) ? 'a promise. Await the call' : preview(received);
    throw new TypeError(`This matcher takes a ToolReturn, but got ${got}.`);
  }
  const how = result.ok ? 'succeeded' : `failed with ${result.error.code}`;
  const thrown = Object(result.error?.cause) as { stack?: string };
  const found = [
    `${result.meta.toolName}(${preview(result.meta.arguments, 300)}) ${how}. The model would read:`,
    clip(result.resultForLlm, 2000),
    ...(thrown.stack ? ['', `It threw ${thrown.stack}`] : []),
  ];
  return verdict(test(result), expectation, found.join('\n'));
}

export const resultMatchers = {
  toSucceed(received: unknown): MatcherResult {
    return judge(received, 'a successful call', (result) => result.ok);
  },

  toSucceedWith(this: MatcherContext, received: unknown, origin: unknown): MatcherResult {
    const expectation = `a call that returns ${preview(origin, 2000)}`;
    return judge(received, expectation, (r) => r.ok && this.equals(r.origin, origin));
  },

  toFailWith(received: unknown, code: ToolErrorCode, text?: string | RegExp): MatcherResult {
    const says = ({ resultForLlm }: ToolReturn) =>
      typeof text === 'string' ? resultForLlm.includes(text) : resultForLlm.search(text ?? '') >= 0;
    const expectation = `a call that fails with ${code}${text ? ` and says ${text}` : ''}`;
    return judge(received, expectation, (result) => result.error?.code === code && says(result));
  },

  toRejectArgument(received: unknown, path: string): MatcherResult {
    const pointer = path.startsWith('/') || path === '' ? path : `/${path}`;
    return judge(received, `a call whose argument ${pointer} is refused`, ({ error }) =>
      (error?.issues ?? []).some((issue) => issue.path === pointer),
    );
  },
};
