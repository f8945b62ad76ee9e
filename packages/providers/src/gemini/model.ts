import type {
  Candidate,
  GenerateContentConfig,
  GenerateContentParameters,
  GenerateContentResponse,
  Part,
} from '@google/genai' with { 'resolution-mode': 'import' };
import { type Model } from '../../../core/src';
import { createModel } from '../shared/adapter';
import type { ClientMethod } from '../shared/client';
import { requireFinish } from '../shared/finish';
import { GEMINI } from '../shared/formats';
import { OpaqueData } from '../shared/opaque';
import { checkOptions, stopStrings } from '../shared/options';
import { toDialogue } from '../shared/system-text';
import { toolboxes } from '../shared/toolbox';
import { toTurns } from '../shared/turns';
import { keepParts, toContents } from './contents';
import { refuseOldClient } from './version';

export interface GeminiModelOptions {
  /** A `GoogleGenAI` client. Its key, address, retries and time-out apply. */
  client: {
    vertexai?: boolean;
    models: { generateContent: ClientMethod; generateContentStream: ClientMethod };
  };
  model: string;
  /** The `config` of every request. */
  settings?: Omit<GenerateContentConfig, 'abortSignal' | 'systemInstruction'> & {
    systemInstruction?: string;
  };
}

type Chunk = Pick<GenerateContentResponse, 'candidates' | 'promptFeedback' | 'usageMetadata'>;

/** Before Gemini 3, a function's response could not hold an image. */
const TEXT_ONLY_RESULTS = /gemini-[12]\b/;

/** A model on Gemini's generateContent API. */
export function geminiModel(options: GeminiModelOptions): Model {
  checkOptions('geminiModel', options, 'models.generateContent', []);
  const { client, model, settings = {} } = options;
  refuseOldClient(client);
  const provider = client.vertexai ? 'gcp.vertex_ai' : 'gcp.gemini';
  const opaque = new OpaqueData<Part[]>(provider, { api: 'generateContent', model });
  const toolboxOf = toolboxes(GEMINI, false);

  return createModel({ provider, modelId: model }, async (request) => {
    const { onText, signal } = request;
    const toolbox = toolboxOf(request.tools);
    const { system, turns } = toDialogue(toTurns(GEMINI, request.messages));
    const tools = [...toolbox.wire, ...(settings.tools ?? [])];
    const body: GenerateContentParameters = {
      model,
      contents: toContents(turns, opaque, !TEXT_ONLY_RESULTS.test(model)),
      config: {
        ...settings,
        systemInstruction:
          [settings.systemInstruction, system].filter(Boolean).join('\n\n') || undefined,
        tools: tools.length > 0 ? tools : undefined,
        toolConfig: tools.length > 0 ? settings.toolConfig : undefined,
        stopSequences: stopStrings(request, settings.stopSequences, 5),
        abortSignal: signal,
      },
    };
    const method = onText ? 'generateContentStream' : 'generateContent';
    const answer = await client.models[method](body as never, undefined as never);
    const reply = await collect(
      onText ? (answer as AsyncIterable<Chunk>) : [answer as Chunk],
      onText,
    );

    const { parts, candidate, promptFeedback, usageMetadata: counts } = reply;
    const read = GEMINI.readReply({
      candidates: [{ finishReason: candidate.finishReason ?? null, content: { parts } }],
      promptFeedback,
    });
    const { finishMessage: message } = candidate;
    const finish = requireFinish(provider, read, message ? { message } : undefined);
    const [text, kept] = [
      parts.map(spokenText).join(''),
      finish === 'stop' ? keepParts(parts) : undefined,
    ];
    return {
      text,
      toolCalls: read.calls.map(toolbox.restore),
      finish,
      usage: counts && {
        inputTokens: (counts.promptTokenCount ?? 0) + (counts.toolUsePromptTokenCount ?? 0),
        outputTokens: (counts.candidatesTokenCount ?? 0) + (counts.thoughtsTokenCount ?? 0),
        cachedInputTokens: counts.cachedContentTokenCount ?? 0,
      },
      providerData: kept && opaque.seal(kept, text, read.calls.length),
    };
  });
}

const spokenText = ({ text = '', thought }: Part) => (thought ? '' : text);

async function collect(
  chunks: AsyncIterable<Chunk> | Chunk[],
  onText: ((delta: string) => void) | undefined,
) {
  const reply: Omit<Chunk, 'candidates'> & { parts: Part[]; candidate: Candidate } = {
    parts: [],
    candidate: {},
  };
  for await (const { candidates, promptFeedback, usageMetadata } of chunks) {
    const candidate = candidates?.find(({ index }) => !index);
    if (candidate?.finishReason) reply.candidate = candidate;
    reply.promptFeedback = promptFeedback ?? reply.promptFeedback;
    reply.usageMetadata = usageMetadata ?? reply.usageMetadata;
    for (const part of candidate?.content?.parts ?? []) {
      reply.parts.push(part);
      if (spokenText(part)) onText?.(spokenText(part));
    }
  }
  return reply;
}
