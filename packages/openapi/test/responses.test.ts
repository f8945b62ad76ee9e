import { fromOpenApi } from 'toolwright/openapi';
import { documentOf, objectOf, ref, sendJson, setUp, STRING } from './support';

const json = (schema) => ({ content: { 'text/html': {}, 'application/json': { schema } } });
const LIST = { type: 'array', items: STRING };

test('the response schema is shown, and neither checks nor trims a result', async () => {
  const fields = { id: { ...STRING, readOnly: true }, pin: { ...STRING, writeOnly: true } };
  const schemas = { Pet: objectOf({ ...fields, mother: ref('Pet') }, { required: ['id', 'pin'] }) };
  const { registry, call } = await setUp(
    { root: { components: { schemas } }, responses: { 200: json(ref('Pet')), 404: json(LIST) } },
    { answer: (_, response) => sendJson(response, { id: 7, more: true }) },
  );
  const Pet = objectOf({ id: STRING, mother: { $ref: '#/$defs/Pet' } }, { required: ['id'] });
  expect(registry.get('op').returnsJsonSchema).toEqual({ ...Pet, $defs: { Pet } });
  expect((await call()).resultForLlm).toBe('{"id":7,"more":true}');
});

test.each(
  [
    [{ 200: json(LIST), 201: json(LIST), default: json(STRING) }, LIST],
    [{ 200: json(LIST), '2XX': json(STRING) }, { anyOf: [LIST, STRING] }],
    [{ default: json(LIST) }, LIST],
    [{ 204: {}, default: json(LIST) }, undefined],
    [{ 200: { content: { 'image/png': { schema: STRING } } } }, undefined],
    [{ 200: json(ref('Gone')) }, undefined],
    [{ 200: { $ref: './other.yaml' } }, undefined],
    [[], undefined],
    [{ 200: { schema: LIST } }, LIST, { swagger: '2.0' }],
  ].map(([responses, expected, root]) => [responses, expected, root]),
)('the responses %j show %j', async (responses, expected, root) => {
  const [tool] = await fromOpenApi(documentOf({ responses, root }));
  expect(tool.returnsJsonSchema).toEqual(expected);
});

test.each([
  [undefined, undefined],
  [true, [{ type: 'file', mediaType: 'application/pdf', data: 'JVD/' }]],
])('with attachPdfs: %s, a PDF gives the files %j', async (attachPdfs, files) => {
  const answer = (_, response) =>
    response
      .writeHead(200, { 'content-type': 'application/pdf' })
      .end(Buffer.from('JVD/', 'base64'));
  expect((await (await setUp({}, { answer, attachPdfs })).call()).files).toEqual(files);
});
