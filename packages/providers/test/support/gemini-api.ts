import { hasClosedLoop, nodesOf } from './schema-rules';
import { halves, isObject } from './server';

const declarations = ({ tools = [] }) =>
  [tools].flat().flatMap((tool) => tool.functionDeclarations ?? []);
const partsWith = (key, ...contents) =>
  contents.flatMap((one) => one?.parts ?? []).filter((part) => key in part);
const namesOf = (key, content) =>
  partsWith(key, content).map((part) => `${part[key].name} ${part[key].id}`);
const SUBSET = ['type', 'description', 'properties', 'required', 'items', 'enum', 'nullable'];

const rules = {
  'tool names': (body) =>
    declarations(body).every(({ name }) => /^[A-Za-z_][\w.:-]{0,127}$/.test(name)),
  '512 tools': (body) => declarations(body).length <= 512,
  'object roots': (body) =>
    declarations(body).every((one) =>
      /object/i.test((one.parametersJsonSchema ?? one.parameters).type),
    ),
  'a loop of references can be left': (body) =>
    !declarations(body).some((one) => hasClosedLoop(one.parametersJsonSchema ?? {})),
  'parameters is a small subset': (body) =>
    declarations(body)
      .flatMap(({ parameters }) => nodesOf(parameters))
      .flatMap(Object.keys)
      .every((key) => SUBSET.includes(key)),
  'roles are user and model': ({ contents }) =>
    contents.every(({ role }) => ['user', 'model'].includes(role)),
  'ends with the user': ({ contents }) => contents.at(-1)?.role === 'user',
  'nothing is empty': ({ contents }) =>
    contents.every(
      ({ parts }) =>
        parts.length > 0 && parts.every((part) => part.text !== '' || part.thoughtSignature),
    ),
  'calls follow the user': ({ contents }) =>
    contents.every(
      (one, index) =>
        partsWith('functionCall', one).length === 0 || contents[index - 1]?.role === 'user',
    ),
  'results match calls': ({ contents }) =>
    [undefined, ...contents].every(
      (one, index) =>
        namesOf('functionCall', one).join() === namesOf('functionResponse', contents[index]).join(),
    ),
  'results stand alone': ({ contents }) =>
    contents.every((one) =>
      [0, one.parts.length].includes(partsWith('functionResponse', one).length),
    ),
  'arguments and responses are objects': ({ contents }) =>
    partsWith('functionCall', ...contents).every((part) =>
      isObject(part.functionCall.args ?? {}),
    ) &&
    partsWith('functionResponse', ...contents).every((part) =>
      isObject(part.functionResponse.response),
    ),
  'each step is signed': ({ contents }, url) =>
    /gemini-[12]/.test(url) ||
    contents
      .flatMap((one) => partsWith('functionCall', one).slice(0, 1))
      .every((part) =>
        /^(OPAQUE-\d+|skip_thought_signature_validator)$/.test(part.thoughtSignature),
      ),
  'old models take no image in a result': ({ contents }, url) =>
    !url.includes('gemini-2') ||
    partsWith('functionResponse', ...contents).every((part) => !part.functionResponse.parts),
  'a result holds only images and PDF': ({ contents }) =>
    partsWith('functionResponse', ...contents)
      .flatMap((part) => part.functionResponse.parts ?? [])
      .every((part) =>
        /^image\/(png|jpeg|webp)$|^application\/pdf$|^text\/plain$/.test(
          (part.inlineData ?? part.fileData).mimeType,
        ),
      ),
  'file types': ({ contents }) =>
    partsWith('inlineData', ...contents).every(
      ({ inlineData }) =>
        inlineData.data && /^(image|audio|video|text)\/|pdf$/.test(inlineData.mimeType),
    ),
  'a choice needs its tools': (body) => {
    const { mode, allowedFunctionNames: allowed } = body.toolConfig?.functionCallingConfig ?? {};
    const names = declarations(body).map(({ name }) => name);
    if (!allowed) return mode !== 'ANY' || names.length > 0;
    return ['ANY', 'VALIDATED'].includes(mode) && allowed.every((name) => names.includes(name));
  },
  'no forced function calling beside a JSON answer': (body) =>
    body.toolConfig?.functionCallingConfig?.mode !== 'ANY' ||
    body.generationConfig?.responseMimeType !== 'application/json',
  "search beside our tools shows the server's calls": (body) =>
    declarations(body).length === 0 ||
    ![body.tools].flat().some((tool) => tool.googleSearch) ||
    (body.toolConfig?.includeServerSideToolInvocations &&
      body.toolConfig.functionCallingConfig?.mode !== 'AUTO'),
  'five stop strings': (body) => !(body.generationConfig?.stopSequences?.length > 5),
};

const usageMetadata = {
  promptTokenCount: 100,
  cachedContentTokenCount: 60,
  candidatesTokenCount: 4,
  thoughtsTokenCount: 3,
};
const chunk = (parts, finishReason, groundingMetadata) => ({
  candidates: [{ index: 0, content: { role: 'model', parts }, finishReason, groundingMetadata }],
  ...(finishReason && { usageMetadata }),
});
const reasonOf = (step) => ({ length: 'MAX_TOKENS', refused: 'SAFETY' })[step.finish] ?? 'STOP';

function partsOf({ step, n }, texts) {
  const signature = step.thinks && { thoughtSignature: `OPAQUE-${n}` };
  return [
    ...(step.thinks ? [{ text: 'Hmm.', thought: true }] : []),
    ...texts.map((text) => ({ text })),
    ...step.calls.map((functionCall, index) => ({ functionCall, ...(index === 0 && signature) })),
    ...(signature && step.calls.length === 0 ? [{ text: '', ...signature }] : []),
  ];
}

/** A step may also have `grounding`. */
export const geminiApi = {
  rules,
  reply: (turn) =>
    chunk(
      partsOf(turn, turn.step.text ? [turn.step.text] : []),
      reasonOf(turn.step),
      turn.step.grounding,
    ),
  events: (turn) => [
    partsOf(turn, halves(turn.step.text)).map((part) => chunk([part])),
    [chunk([{ text: '' }], reasonOf(turn.step), turn.step.grounding)],
  ],
};
