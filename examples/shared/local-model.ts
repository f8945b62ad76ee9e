import type { Model, ModelRequest } from 'toolwright/agent';
import { openaiChat, type OpenAIChatOptions } from 'toolwright/openai';

/** What `npm run example:local` and `npm run test:live` load unless they are given a model. */
export const TINY_MODEL = 'HuggingFaceTB/SmolLM2-135M-Instruct';

const LONGEST_STRING = 48;
/** In llama.cpp's notation for grammars. */
const ONE_SENTENCE = String.raw`root ::= [A-Z] [a-zA-Z0-9 ,'\x2d]{8,140} "."`;

/** A model on llama.cpp. The tiny one would write for ever, so grammars keep it short. */
export function localModel(
  client: OpenAIChatOptions['client'],
  model: string,
  settings?: OpenAIChatOptions['settings'],
): Model {
  const adapter = (own: typeof settings) =>
    openaiChat({ client, model, server: 'llama.cpp', settings: { ...own, ...settings } });
  if (model !== TINY_MODEL) return adapter({});

  const calling = adapter({ parallel_tool_calls: false });
  const answering = adapter({ grammar: ONE_SENTENCE });
  return {
    ...calling,
    async generate(request) {
      const { tools, toolChoice = 'auto' } = request;
      if (tools.length === 0 || toolChoice === 'none') return answering.generate(request);
      if (toolChoice !== 'auto') return calling.generate({ ...request, tools: tools.map(bounded) });
      throw new Error(`${model} cannot choose a tool. Give each step a toolChoice.`);
    },
  };
}

/** The tool with every string required and short, the call's reason among them. */
function bounded(tool: ModelRequest['tools'][number]) {
  const properties = { ...tool.parameters.properties };
  const required = new Set(tool.parameters.required);
  for (const [name, schema] of Object.entries(properties)) {
    if (typeof schema !== 'object' || schema.type !== 'string') continue;
    properties[name] = { minLength: 1, maxLength: LONGEST_STRING, ...schema };
    required.add(name);
  }
  return { ...tool, parameters: { ...tool.parameters, properties, required: [...required] } };
}
