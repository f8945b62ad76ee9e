import {
  getOwn,
  isRecord,
  pointerTo,
  preview,
  REASON_FIELD,
  type ToolIssue,
} from '../../../core/src';
import { HTTP_TOKEN } from '../document/operations';
import { PATH_VARIABLE } from '../document/parameters';
import type { Schemes } from '../document/security';
import { UnsendableValue } from '../errors';
import { invalidOption, isHttpUrl } from '../options';
import type { Plan, PlannedBody, PlannedParameter } from '../plan';
import { encodeBody, refuseTakenNames, stemOf } from './body';
import { joinPairs, percentEncode, toPairs, toText, verbatim } from './styles';
import type { Supplied } from './supplied';

export interface HttpRequest {
  method: string;
  url: URL;
  /** By lower-case name. */
  headers: Record<string, string>;
  body: string | Uint8Array | undefined;
}

/** An argument that the model must correct. */
export class RefusedArgument extends Error {
  constructor(readonly issue: ToolIssue) {
    super(
      `${issue.path}: expected ${issue.expected}, but got ${issue.received}. Nothing was sent.`,
    );
  }
}

const HEADER_VALUE = /^[\t\x20-\x7e\xa0-\xff]*$/;
/** What RFC 6265 lets a cookie hold. Servers compare a session id as it is, without decoding. */
const COOKIE_VALUE = /^[\x21\x23-\x2b\x2d-\x3a\x3c-\x5b\x5d-\x7e]*$/;
const ACCEPT = 'application/json, */*;q=0.8';

/** Puts each value of one call in its place, in such a way that it stays a value. */
export class RequestBuilder {
  constructor(
    private readonly plan: Plan,
    private readonly schemes: Schemes,
    private readonly args: Record<string, unknown>,
    private readonly supplied: Supplied,
  ) {}

  build(): HttpRequest {
    const { method, body } = this.plan;
    const payload = body && blame(body.argument, body.argument, () => this.#payload(body));
    const headers = Object.fromEntries(this.#headers(payload?.contentType));
    return { method, url: this.#url(), headers, body: payload?.content };
  }

  #url(): URL {
    const { server, path } = this.plan;
    if (!isHttpUrl(server) || server.includes('{')) {
      throw invalidOption('the document gives no absolute address for this call. Pass baseUrl');
    }
    // Some documents tell two operations of one path apart by a query or a fragment.
    const [route = '', ownQuery = ''] = path.replace(/#.*/s, '').split('?');
    const url = new URL(server);
    const segments = route.split('/').map((segment) => this.#segment(segment));
    url.pathname = url.pathname.replace(/\/$/, '') + segments.join('/');
    const preset = [...url.searchParams.keys()];
    const pairs = this.#pairs('query', '&', preset);
    const queries = [url.search.slice(1), this.#fill(ownQuery), this.#queryString(preset), pairs];
    url.search = queries.filter(Boolean).join('&');
    return url;
  }

  #segment(template: string): string {
    const segment = this.#fill(template);
    const variable = [...template.matchAll(PATH_VARIABLE)][0]?.[1];
    // URL parsers resolve these however they are encoded, so they can only be refused.
    if (variable === undefined || !/^(\.|%2e){1,2}$/i.test(segment)) return segment;
    return this.#write(this.#pathParameter(variable), (value) => {
      throw new UnsendableValue('a value that does not make "." or ".." of a path segment', value);
    });
  }

  #fill(template: string): string {
    return template.replace(PATH_VARIABLE, (_, name: string) => {
      const parameter = this.#pathParameter(name);
      return this.#write(parameter, (value) => {
        const text = toText(name, value ?? '', parameter, percentEncode);
        if (text === '') throw new UnsendableValue('a value that is not empty', value);
        return text;
      });
    });
  }

  #queryString(preset: string[]): string {
    const { queryString } = this.plan;
    if (queryString === undefined) return '';
    return blame(queryString.argument, queryString.argument, () => {
      const text = String(this.#payload(queryString)?.content ?? '');
      if (queryString.kind !== 'form') return percentEncode(text);
      const taken = this.#taken('query', preset).filter(
        (one) => !queryString.withheld.includes(one),
      );
      refuseTakenNames([...new URLSearchParams(text)], undefined, taken);
      return text;
    });
  }

  #taken(location: 'query' | 'cookie', preset: string[]): string[] {
    return [...this.plan.parameters, ...this.schemes.values()]
      .filter((other) => other.in === location)
      .map(({ name }) => name)
      .concat(preset);
  }

  /** `preset` names what `baseUrl` or `headers` has put there, which a model must not repeat. */
  #pairs(location: 'query' | 'cookie', separator: string, preset: string[]): string {
    const credentials = this.supplied.fields.filter((field) => field.in === location);
    const taken = this.#taken(location, preset);
    const isVerbatim = (value: string) => location === 'cookie' && COOKIE_VALUE.test(value);
    const encodeOwn = (value: string) => (isVerbatim(value) ? value : percentEncode(value));

    const pairs = this.#given(location)
      .filter((parameter) => !credentials.some(({ name }) => name === parameter.name))
      .filter(({ name, argument }) => argument === undefined || !preset.includes(name))
      .flatMap((parameter) =>
        this.#write(parameter, (value) => {
          const isAsGiven = parameter.argument === undefined || parameter.style === 'cookie';
          const encode = isAsGiven ? encodeOwn : percentEncode;
          const pairs = toPairs(parameter.name, value, parameter, encode);
          refuseTakenNames(pairs, parameter.name, taken);
          return pairs;
        }),
      );
    for (const { name, value } of credentials) pairs.push([name, encodeOwn(value)]);
    return joinPairs(pairs, separator);
  }

  #headers(contentType: string | undefined): Map<string, string> {
    const headers = new Map([['accept', ACCEPT]]);
    for (const parameter of this.#given('header')) {
      const { name } = parameter;
      const write = (value: unknown) => headerValue(toText(name, value, parameter, verbatim));
      headers.set(name.toLowerCase(), this.#write(parameter, write));
    }
    for (const { name, value } of this.supplied.fields.filter((field) => field.in === 'header')) {
      if (!HTTP_TOKEN.test(name)) throw invalidOption(`${preview(name)} is no valid header name`);
      headers.set(
        name.toLowerCase(),
        blame(name, undefined, () => headerValue(value.trim())),
      );
    }
    if (contentType) headers.set('content-type', contentType);
    const ownCookies = headers.get('cookie');
    const preset = ownCookies?.split(';').map((cookie) => cookie.replace(/=.*/, '').trim()) ?? [];
    const cookies = [ownCookies, this.#pairs('cookie', '; ', preset)].filter(Boolean);
    if (cookies.length > 0) headers.set('cookie', cookies.join('; '));
    return headers;
  }

  #payload(body: PlannedBody) {
    const given = getOwn(this.args, body.argument);
    const fixed = [...this.supplied.parameters].filter(
      ([name, value]) => body.withheld.includes(name) && value !== null,
    );
    if (given === undefined && fixed.length === 0 && !body.required) return undefined;
    const value = given === undefined ? {} : given;
    if (!isRecord(value)) return encodeBody(body, value);
    // An open object lets a model send a withheld field, although it was never shown one.
    const withheld = new Set([...body.withheld, ...body.fixed, REASON_FIELD].map(stemOf));
    const own = Object.entries(value).filter(
      ([name]) => body.offered.has(name) || !withheld.has(stemOf(name)),
    );
    return encodeBody(body, Object.fromEntries([...own, ...fixed]));
  }

  #pathParameter(name: string): PlannedParameter {
    return this.plan.parameters.find((p) => p.in === 'path' && p.name === name) as PlannedParameter;
  }

  #given(location: PlannedParameter['in']): PlannedParameter[] {
    return this.plan.parameters.filter(
      (parameter) => parameter.in === location && (this.#valueOf(parameter) ?? null) !== null,
    );
  }

  #valueOf({ name, argument }: PlannedParameter): unknown {
    return argument === undefined
      ? this.supplied.parameters.get(name)
      : getOwn(this.args, argument);
  }

  #write<Written>(parameter: PlannedParameter, write: (value: unknown) => Written): Written {
    return blame(parameter.name, parameter.argument, () => write(this.#valueOf(parameter)));
  }
}

function headerValue(text: string): string {
  if (HEADER_VALUE.test(text)) return text;
  throw new UnsendableValue('one line of printable Latin-1 text', text);
}

/** Lays an unsendable value at its giver's door. The application's own is never quoted. */
function blame<Result>(name: string, argument: string | undefined, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof UnsendableValue)) throw error;
    const { expected, value } = error;
    if (argument === undefined) throw invalidOption(`"${name}" must be ${expected}`);
    throw new RefusedArgument({ path: pointerTo(argument), expected, received: preview(value) });
  }
}
