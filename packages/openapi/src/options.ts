import { isRecord, MAX_TIMER_MS, preview, ToolDefinitionError, unknownNames } from '../../core/src';

type FromDeps<Deps, Value> = Value | ((deps: Deps) => Value | Promise<Value>);
type Json = string | number | boolean | null | readonly Json[] | { [key: string]: Json };

/** A key or a token, or a login for the basic scheme. */
export type Credential = string | { username: string; password: string };

/** What `filter` is told of an operation. */
export interface OpenApiOperation {
  /** The name that its tool gets. */
  name: string;
  operationId: string | undefined;
  /** In capitals. */
  method: string;
  path: string;
  tags: readonly string[];
  deprecated: boolean;
}

/**
 * Where the calls go, which credentials they carry, and which operations become tools.
 *
 * An operation must pass all of `tags`, `operations` and `filter` that are given. An unknown
 * option, tag, operation, scheme or parameter is a `ToolDefinitionError` (`invalid_option`).
 *
 * A credential is a string, or `{ username, password }` for a basic scheme. An operation gets the
 * first of its security requirements that your credentials meet, or all your credentials if the
 * document states none. It also gets any API key that it lists as a parameter.
 *
 * These are left out of every schema, and only `headers`, `credentials` or `parameters` can set
 * them:
 *
 * - whatever `parameters` names, and whatever `headers` names when it is an object (a function's
 *   headers still win at the call);
 * - a parameter that an API key scheme names;
 * - a query, header, cookie or form parameter with a name such as `api_key`, `access_token` or
 *   `client_secret`, and `token` when it is a header or is described as an authentication token;
 * - `Authorization`, `Cookie`, `Host`, `Accept`, and the headers that frame or forward a request.
 */
export interface OpenApiOptions<Deps = unknown> {
  /**
   * Replaces every server of the document, base path included. Without it, a call goes to the first
   * server of the operation, its path or the document.
   */
  baseUrl?: string | URL;
  /**
   * Sent with every request. They win over anything that a model gives. A body keeps its own
   * `Content-Type`.
   */
  headers?: FromDeps<Deps, Record<string, string | undefined>>;
  /** By the name of a security scheme. Each is sent where its scheme says. */
  credentials?: FromDeps<Deps, Record<string, Credential | undefined>>;
  /**
   * Parameters and top-level body fields that you fill in. No model sees or sets them. If a
   * function gives `undefined`, the call fails. Give `null` to leave the parameter out.
   */
  parameters?: Record<string, FromDeps<Deps, Json | undefined>>;
  /** Parameters that are named like credentials, but are for the model to fill in. */
  notCredentials?: readonly string[];
  /** Only operations with one of these tags. */
  tags?: readonly string[];
  /** Only these operations, by id or tool name. */
  operations?: readonly string[];
  /** Only the operations for which it gives `true`. */
  filter?: (operation: OpenApiOperation) => boolean;
  /**
   * It must honour `redirect: 'manual'`. Without it, `TRACE` and a `GET` with a body need Node's
   * `http`, which workerd lacks.
   */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
  /** For one call, redirects and body included. 60,000 by default. */
  timeoutMs?: number;
  /** Gives the model each PDF that a call returns, at the price of its pages. Off by default. */
  attachPdfs?: boolean;
  /** 10 MiB by default. */
  maxResponseBytes?: number;
  /** For the text, and for the data with its aliases written out. 32 MiB by default. */
  maxDocumentChars?: number;
}

const DEFAULTS = { timeoutMs: 60_000, maxResponseBytes: 10 << 20, maxDocumentChars: 32 << 20 };

export type Settings = OpenApiOptions & typeof DEFAULTS;

type Rule = [expected: string, holds: (value: unknown) => boolean];

const isFunction = (value: unknown) => typeof value === 'function';
// A Headers or a Map has no entries of its own, so all that it holds would be lost.
const isPlain = (value: unknown) => isRecord(value) && !(Symbol.iterator in value);
const FROM_DEPS: Rule = ['a plain object or a function', (v) => isPlain(v) || isFunction(v)];
const NAMES: Rule = ['a list of names', (v) => Array.isArray(v) && v.every((n) => n === `${n}`)];
const COUNT: Rule = [
  `a whole number from 1 to ${MAX_TIMER_MS}`,
  (n) => Number.isInteger(n) && Number(n) > 0 && Number(n) <= MAX_TIMER_MS,
];

const RULES: Record<keyof OpenApiOptions, Rule> = {
  baseUrl: ['an absolute http or https URL with no login in it', (url) => isHttpUrl(String(url))],
  headers: FROM_DEPS,
  credentials: FROM_DEPS,
  parameters: ['a plain object', isPlain],
  notCredentials: NAMES,
  tags: NAMES,
  operations: NAMES,
  filter: ['a function', isFunction],
  fetch: ['a function', isFunction],
  timeoutMs: COUNT,
  attachPdfs: ['true or false', (value) => typeof value === 'boolean'],
  maxResponseBytes: COUNT,
  maxDocumentChars: COUNT,
};

export function readOptions(options: object): Settings {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  requireKnown('option', Object.keys(options), Object.keys(RULES));
  for (const [name, value] of given) {
    const [expected, holds] = RULES[name as keyof OpenApiOptions];
    // The value is not quoted, as it may be a secret.
    if (!holds(value)) throw invalidOption(`${name} must be ${expected}`);
  }
  return { ...DEFAULTS, ...Object.fromEntries(given) };
}

export function isHttpUrl(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const { protocol, username, password } = new URL(text);
  return /^https?:$/.test(protocol) && username + password === '';
}

/** A misspelt name would otherwise drop a tool, a credential or a restriction in silence. */
export function requireKnown(kind: string, names: readonly string[], known: string[]): void {
  const [unknown] = unknownNames(names, known);
  if (unknown === undefined) return;
  const choices = preview([...new Set(known)], 400);
  throw invalidOption(`there is no ${kind} "${unknown}". Use one of ${choices}`);
}

export function invalidOption(problem: string): ToolDefinitionError {
  return new ToolDefinitionError('invalid_option', `fromOpenApi: ${problem}.`);
}

export async function fromDeps<Value>(option: FromDeps<unknown, Value>, deps: unknown) {
  return typeof option === 'function' ? (option as (deps: unknown) => Value)(deps) : option;
}
