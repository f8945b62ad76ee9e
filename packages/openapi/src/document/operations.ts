import { isThenable, snakeCase } from '../../../core/src';
import { type OpenApiOperation, requireKnown, type Settings } from '../options';
import { plainName, UniqueNames } from './names';
import type { Part } from './part';
import { checkVersion, isSwagger } from './version';

const METHODS = new Set('get put post delete options head patch trace query'.split(' '));

/** What HTTP takes as the name of a method or a header. */
export const HTTP_TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;

export interface Operation extends OpenApiOperation {
  part: Part;
  /** What the operations of its path share. */
  shared(key: 'parameters' | 'servers'): Part;
}

/** Lists every operation, reading only as much of each as a filter needs. */
export function listOperations(document: Part): Operation[] {
  checkVersion(document);
  const operations = document
    .get('paths')
    .entries()
    .filter(([path]) => !path.startsWith('x-'))
    .flatMap(([path, item]) => operationsOf(path, item));

  // Ids that need no mending are served first, so that no made-up name takes one of them.
  const hasOwnName = ({ name, operationId }: Operation) => name === operationId;
  const names = new UniqueNames(operations.filter(hasOwnName).map(({ name }) => name));
  const served = new Set<string>();
  return operations.map((operation) => {
    const keepsName = hasOwnName(operation) && !served.has(operation.name);
    if (keepsName) served.add(operation.name);
    return keepsName ? operation : { ...operation, name: names.claim(operation.name) };
  });
}

function operationsOf(path: string, item: Part): Operation[] {
  if (!path.startsWith('/')) throw item.fault('a path must start with "/"');
  const fields = new Map([...item.resolved().entries(), ...item.entries()]);
  const shared = (key: string) => fields.get(key) ?? item.get(key);
  const usual = [...fields]
    .filter(([key]) => METHODS.has(key.toLowerCase()))
    .map(([key, field]) => [key.toUpperCase(), field] as const);
  return [...usual, ...shared('additionalOperations').entries()].map(([method, field]) => {
    if (!HTTP_TOKEN.test(method)) throw field.fault('its key must be an HTTP method');
    const part = field.resolved();
    const operationId = part.get('operationId').text();
    return {
      name: toolName(operationId, method.toLowerCase(), path),
      operationId,
      method,
      path,
      tags: part
        .get('tags')
        .items()
        .map((tag) => tag.requiredText()),
      deprecated: part.get('deprecated').flag() ?? false,
      part,
      shared,
    };
  });
}

function toolName(operationId: string | undefined, method: string, path: string): string {
  const route = snakeCase(`${method} ${path.replaceAll('{', ' by ')}`).replace(/[.-]/g, ' ');
  const name = plainName(operationId ?? '', 120) || plainName(route, 120);
  return /^[A-Za-z_]/.test(name) ? name : `_${name}`;
}

export function selectOperations(all: Operation[], settings: Settings): Operation[] {
  const { tags, operations, filter } = settings;
  const namesOf = ({ name, operationId }: Operation) => [name, operationId ?? name];
  requireKnown(
    'tag',
    tags ?? [],
    all.flatMap((operation) => operation.tags),
  );
  requireKnown('operation', operations ?? [], all.flatMap(namesOf));
  let isUnanswered = false;
  const selected = all.filter((operation) => {
    const { part, shared, ...summary } = operation;
    if (tags && !summary.tags.some((tag) => tags.includes(tag))) return false;
    if (operations && !namesOf(operation).some((name) => operations.includes(name))) return false;
    if (!filter) return true;
    const answer: unknown = filter(summary);
    if (answer !== undefined && !isThenable(answer)) return answer;
    isUnanswered = true;
    // Programs rely on a filter that only says what to leave out.
    return answer === undefined;
  });
  if (isUnanswered) {
    console.warn(
      'fromOpenApi: filter must give true or false. undefined keeps an operation, and a promise leaves it out.',
    );
  }
  return selected;
}

export function describeOperation({ part, method, path, deprecated }: Operation): string {
  const [summary = '', details = ''] = ['summary', 'description'].map((key) =>
    part.get(key).text()?.trim(),
  );
  const text = details.startsWith(summary) ? details : `${summary}\n\n${details}`.trim();
  return (deprecated ? 'Deprecated. ' : '') + (text || `${method} ${path}`);
}

/** The nearest server that the document gives, which may be relative or missing. */
export function serverOf({ part, shared }: Operation): string {
  const { root } = part;
  if (isSwagger(root)) {
    const [host, basePath = ''] = [root.get('host').text(), root.get('basePath').text()];
    const schemes = nearestList(part.get('schemes'), root.get('schemes')).map((s) => s.text());
    const scheme = schemes.includes('http') && !schemes.includes('https') ? 'http' : 'https';
    return host ? `${scheme}://${host}${basePath.replace(/^\/?/, '/')}` : basePath;
  }
  const [server] = nearestList(part.get('servers'), shared('servers'), root.get('servers'));
  const fill = (_: string, name: string) =>
    server?.get('variables').get(name).get('default').text() ?? `{${name}}`;
  return (
    server
      ?.get('url')
      .text()
      ?.replace(/\{([^{}]*)\}/g, fill) ?? ''
  );
}

export function nearestList(...lists: Part[]): Part[] {
  return lists.map((list) => list.items()).find((items) => items.length > 0) ?? [];
}
