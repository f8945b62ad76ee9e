import type { Operation } from './operations';
import type { Location } from './parameters';
import type { Part } from './part';
import { isSwagger } from './version';

/** Where a credential goes. `prefix` is the word before it in an Authorization header. */
export interface Scheme {
  in: Exclude<Location, 'path'>;
  name: string;
  prefix?: string;
}

export type Schemes = ReadonlyMap<string, Scheme>;

const CREDENTIAL_NAME =
  /^(x-)?(api[-_]?(key|token|secret)|(access|auth|private|session)[-_]?token|client[-_]?secret)$/i;

export function readSchemes(document: Part): Schemes {
  const declared = isSwagger(document)
    ? document.get('securityDefinitions')
    : document.get('components').get('securitySchemes');
  return new Map(declared.entries().map(([name, part]) => [name, readScheme(part.resolved())]));
}

function readScheme(part: Part): Scheme {
  const type = part.get('type').requiredText();
  if (type === 'apiKey') {
    const location = part.get('in').oneOf(['header', 'query', 'cookie']);
    return { in: location, name: part.get('name').requiredText() };
  }
  const word = type === 'http' ? part.get('scheme').requiredText() : type;
  const isBearer = /^(bearer|oauth2|openIdConnect)$/i.test(word);
  const prefix = isBearer ? 'Bearer' : word.replace(/^basic$/i, 'Basic');
  return { in: 'header', name: 'authorization', prefix };
}

/** The sets of schemes of which an operation needs one. Undefined if the document is silent. */
export function requirementsOf({ part }: Operation): string[][] | undefined {
  const security = [part, part.root].map((owner) => owner.get('security')).find((s) => s.exists);
  return security?.items().map((requirement) => Object.keys(requirement.record()));
}

export function isPlaceOf(scheme: Scheme, field: { name: string; in: string }): boolean {
  return scheme.in === field.in && scheme.name.toLowerCase() === field.name.toLowerCase();
}

/** Many documents declare a credential as an ordinary parameter, besides or instead of a scheme. */
export function isCredential(
  field: { name: string; in: Location | 'form'; description: string | undefined },
  schemes: Schemes,
): boolean {
  if (field.in === 'path') return false;
  const name = field.name.toLowerCase();
  const isScheme = [...schemes.values()].some((scheme) => isPlaceOf(scheme, field));
  if (isScheme || CREDENTIAL_NAME.test(name)) return true;
  // Elsewhere, a bare "token" is as often a page cursor or an invitation code.
  const saysSo = /\b(auth|oauth|authenticat\w+|authori[sz]\w+|access|api) token/i;
  return name === 'token' && (field.in === 'header' || saysSo.test(field.description ?? ''));
}
