import { getOwn } from '../../../core/src';
import { isPlaceOf, type Scheme, type Schemes } from '../document/security';
import { type Credential, fromDeps, invalidOption, requireKnown, type Settings } from '../options';
import type { Plan } from '../plan';
import { toBase64, toBytes } from './bytes';
import { percentEncode } from './styles';

/** What the application, and not the model, gives to one call. */
export interface Supplied {
  /** Headers and credentials. Of two for one header, the later wins. */
  fields: { in: Scheme['in']; name: string; value: string }[];
  parameters: Map<string, unknown>;
  /** Texts that a server may repeat, and that no model may read. */
  secrets: string[];
}

const SECRET_HEADER = /auth|key|token|secret|passw|cookie|session|signature/i;
const SECRET_PARAMETER = /api.?key|token|secret|passw|signature/i;
/** Blanking out a shorter text would garble the message around it. */
const MIN_SECRET_CHARS = 6;

export async function supply(
  plan: Plan,
  settings: Settings,
  schemes: Schemes,
  deps: unknown,
): Promise<Supplied> {
  const supplied: Supplied = { fields: [], parameters: new Map(), secrets: [] };
  const keepSecret = (value: string) => {
    const forms = [value, value.replace(/^\w+ /, '')].flatMap((one) => [one, percentEncode(one)]);
    supplied.secrets.push(...forms.filter((form) => form.length >= MIN_SECRET_CHARS));
  };

  const credentials = (await fromDeps(settings.credentials, deps)) ?? {};
  requireKnown('security scheme', Object.keys(credentials), [...schemes.keys()]);
  const given = Object.keys(credentials).filter((name) => credentials[name]);
  for (const name of schemesToUse(plan, schemes, given)) {
    const [scheme, credential] = [schemes.get(name) as Scheme, credentials[name] as Credential];
    const value = spell(credential, scheme, name);
    supplied.fields.push({ ...scheme, value });
    keepSecret(value);
    keepSecret(typeof credential === 'string' ? credential : credential.password);
  }

  const headers = (await fromDeps(settings.headers, deps)) ?? {};
  if (Symbol.iterator in headers) throw invalidOption('headers must give a plain object');
  for (const [name, value] of Object.entries(headers)) {
    if (value === undefined || value === null) continue;
    supplied.fields.push({ in: 'header', name, value: String(value) });
    if (SECRET_HEADER.test(name)) keepSecret(String(value));
  }

  const withheld = plan.parameters.filter(({ argument }) => argument === undefined);
  const fields = [plan.body, plan.queryString].flatMap((body) => body?.withheld ?? []);
  for (const name of new Set([...withheld.map((p) => p.name), ...fields])) {
    const value = await fromDeps(getOwn(settings.parameters, name), deps);
    if (value !== undefined) supplied.parameters.set(name, value);
    else if (getOwn(settings.parameters, name) !== undefined) {
      // Leaving out a tenant's id, say, could widen the request to every tenant.
      throw invalidOption(`parameters gave no value for "${name}". Give null to leave it out`);
    }
    if (typeof value === 'string' && SECRET_PARAMETER.test(name)) keepSecret(value);
  }
  return supplied;
}

/** The first requirement that can be met, and any key that the operation lists as a parameter. */
function schemesToUse({ requirements, parameters }: Plan, schemes: Schemes, given: string[]) {
  if (requirements === undefined) return given;
  const isMet = (names: string[]) => names.length > 0 && names.every((one) => given.includes(one));
  const isListed = (name: string) => {
    const scheme = schemes.get(name) as Scheme;
    return (
      !scheme.prefix &&
      parameters.some((one) => one.argument === undefined && isPlaceOf(scheme, one))
    );
  };
  return new Set([...given.filter(isListed), ...(requirements.find(isMet) ?? [])]);
}

function spell(credential: Credential, { prefix }: Scheme, schemeName: string): string {
  if (prefix === 'Basic') {
    const login =
      typeof credential === 'string' ? credential : `${credential.username}:${credential.password}`;
    return `Basic ${toBase64(toBytes(login))}`;
  }
  if (typeof credential !== 'string') {
    throw invalidOption(`the credential for "${schemeName}" must be a string`);
  }
  return prefix ? `${prefix} ${credential}` : credential;
}
