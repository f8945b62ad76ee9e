import { type JsonSchema, setOwn } from '../../core/src';
import { type Body, readBody, readQueryString } from './document/body';
import { plainName, UniqueNames } from './document/names';
import { type Operation, serverOf } from './document/operations';
import { type Parameter, readParameters } from './document/parameters';
import type { Part } from './document/part';
import { isCredential, requirementsOf, type Schemes } from './document/security';
import type { Settings } from './options';
import { composition, fieldsOf } from './schema/composition';
import type { SchemaConverter, Uses } from './schema/converter';
import { FILE_SCHEMA, fileSchemaFor } from './schema/files';
import { joinText } from './schema/keywords';

const BODY_ARGUMENT = 'body';

/** Headers that frame, route or authorise a request. No model sets one, even if it is declared. */
const RESERVED_HEADER =
  /^(accept|authorization|proxy-.*|cookie|host|forwarded|x-forwarded-.*|content-(type|length)|transfer-encoding|connection|keep-alive|upgrade|expect|te)$/i;

const IDEMPOTENT = new Set('GET PUT DELETE OPTIONS HEAD TRACE QUERY'.split(' '));

const COMPARISONS: Record<string, string> = { '<': 'lt', '<=': 'lte', '>': 'gt', '>=': 'gte' };

/** What all the operations of a document share. */
export interface Api {
  settings: Settings;
  schemes: Schemes;
  converter: SchemaConverter;
  responseConverter: SchemaConverter;
}

export interface PlannedParameter extends Omit<Parameter, 'schema'> {
  /** The model's name for it. Undefined when it is not the model's to give. */
  argument: string | undefined;
}

export interface PlannedBody extends Omit<Body, 'schema'> {
  argument: string;
  /** The declared fields that the model is shown. */
  offered: Set<string>;
  /** Fields that are not the model's to give. */
  withheld: string[];
  /** The names that the application fills in anywhere, which an open body must not carry either. */
  fixed: string[];
  files: string[];
}

/** All that a call needs to know of its operation. It does not keep the document alive. */
export interface Plan {
  method: string;
  idempotent: boolean;
  path: string;
  server: string;
  requirements: string[][] | undefined;
  parameters: PlannedParameter[];
  body: PlannedBody | undefined;
  queryString: PlannedBody | undefined;
}

/** Decides which values are the model's to give, and makes the schema of those. */
export function planOperation(operation: Operation, api: Api): { plan: Plan; params: JsonSchema } {
  const uses: Uses = new Set();
  const properties: Record<string, JsonSchema> = {};
  const required: string[] = [];
  const offer = (name: string, schema: JsonSchema, about: Parameter | Body) => {
    const description = joinText(about.description, schema.description);
    setOwn(properties, name, { ...schema, description });
    if (about.required) required.push(name);
  };

  const declaredBody = readBody(operation);
  const names = new UniqueNames(declaredBody ? [BODY_ARGUMENT] : []);
  const parameters = readParameters(operation).map((parameter) => {
    const { schema, ...planned } = parameter;
    if (isWithheld(parameter, api)) return { ...planned, argument: undefined };
    const argument = argumentName(parameter, names);
    const description = joinText(lostName(parameter), parameter.description);
    offer(argument, api.converter.argument(schema, uses), { ...parameter, description });
    return { ...planned, argument };
  });

  const offerBody = (declared: Body, argument: string) => {
    const { planned, schema } = planBody(declared, argument, api, uses);
    if (schema) offer(argument, schema, declared);
    return planned;
  };
  const whole = readQueryString(operation);
  const queryString = whole && offerBody(whole, argumentName({ ...whole, in: 'query' }, names));
  const body = declaredBody && offerBody(declaredBody, BODY_ARGUMENT);

  const { method, path } = operation;
  const server = String(api.settings.baseUrl ?? serverOf(operation));
  const idempotent = IDEMPOTENT.has(method);
  const requirements = requirementsOf(operation);
  const $defs = api.converter.definitionsFor(uses);
  return {
    plan: { method, idempotent, path, server, requirements, parameters, body, queryString },
    params: { type: 'object', properties, required, additionalProperties: false, $defs },
  };
}

function planBody({ schema: source, ...body }: Body, argument: string, api: Api, uses: Uses) {
  const fixed = Object.keys(api.settings.parameters ?? {});
  const planned: PlannedBody = {
    ...body,
    argument,
    offered: new Set(),
    withheld: [],
    fixed,
    files: [],
  };
  if (body.kind === 'binary') return { planned, schema: FILE_SCHEMA };
  if (body.kind === 'text') {
    return { planned, schema: { type: 'string', description: `As ${body.mediaType}.` } };
  }

  const place = 'name' in body ? 'query' : 'form';
  const overrides = new Map<string, JsonSchema | undefined>();
  for (const [name, field] of fieldsOf(source)) {
    const isMultipart = body.kind === 'multipart';
    const file = isMultipart ? fileSchemaFor(field, body.encodings.get(name)) : undefined;
    if (isFixed(name, api) || (body.kind !== 'json' && isFormCredential(name, field, place, api))) {
      planned.withheld.push(name);
      overrides.set(name, undefined);
    } else {
      planned.offered.add(name);
      if (file) overrides.set(name, file);
    }
    if (file) planned.files.push(name);
  }
  const schema = api.converter.argument(source, uses, overrides);
  if (body.kind !== 'json') schema.type = 'object';
  const isSpent =
    planned.withheld.length > 0 &&
    schema.additionalProperties === false &&
    Object.keys(schema.properties ?? {}).length === 0;
  return { planned, schema: isSpent ? undefined : schema };
}

function isFixed(name: string, { settings }: Api): boolean {
  return Object.hasOwn(settings.parameters ?? {}, name);
}

function isWithheld(parameter: Parameter, api: Api): boolean {
  const { name } = parameter;
  const { headers = {}, notCredentials } = api.settings;
  if (isFixed(name, api)) return true;
  if (parameter.in === 'header') {
    const isGiven = Object.keys(headers).some((key) => key.toLowerCase() === name.toLowerCase());
    if (isGiven || RESERVED_HEADER.test(name)) return true;
  }
  return !notCredentials?.includes(name) && isCredential(parameter, api.schemes);
}

function isFormCredential(
  name: string,
  field: Part,
  place: 'form' | 'query',
  { settings, schemes }: Api,
): boolean {
  const description = composition(field)[0]?.get('description').text();
  if (settings.notCredentials?.includes(name)) return false;
  return isCredential({ name, in: place, description }, schemes);
}

/** Providers refuse field names such as `filter[status]` and `created<`. */
function argumentName(parameter: Pick<Parameter, 'name' | 'in'>, names: UniqueNames): string {
  const worded = parameter.name.replace(/[<>]=?/g, (sign) => ` ${COMPARISONS[sign]} `);
  const name = plainName(worded, 52) || parameter.in;
  return names.claim(names.has(name) ? `${name}_${parameter.in}` : name);
}

/** A name in another script cannot be an argument's, yet may be all that says what it is for. */
function lostName({ name }: Parameter): string | undefined {
  return /(?![a-z])\p{L}/iu.test(name.normalize('NFKD')) ? name : undefined;
}

/** The names that the `parameters` option can fill in an operation. */
export function fillableNames(operation: Operation): string[] {
  const fields = [readBody(operation), readQueryString(operation)].flatMap((body) =>
    body ? [...fieldsOf(body.schema).keys()] : [],
  );
  return [...readParameters(operation).map(({ name }) => name), ...fields];
}
