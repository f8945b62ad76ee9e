import type { GenerateContentConfig, GenerateContentParameters, Part } from '@google/genai' with {
  'resolution-mode': 'import',
};
import type { Model, ModelReply, ModelRequest } from '../../../core/src';
import { type Attempt, createModel } from '../shared/adapter';
import { isForced } from '../shared/choice';
import type { ClientMethod } from '../shared/client';
import { IncompleteReplyError, requireFinish } from '../shared/finish';
import { GEMINI } from '../shared/formats';
import { OpaqueData } from '../shared/opaque';
import { checkOptions, stopStrings } from '../shared/options';
import { isRefusal } from '../shared/refusal';
import { toDialogue } from '../shared/system-text';
import { toolboxes } from '../shared/toolbox';
import { toTurns } from '../shared/turns';
import { keepParts, readsFile, toContents } from './contents';
import { joinCalls } from './partial-args';
import { type Chunk, collect, spokenText, usageOf } from './stream';
import { type WireTools, writeTools } from './tools';
import { refuseOldClient } from './version';

/** What `geminiModel` takes. The vendor's own request fields go in `settings`. */
export interface GeminiModelOptions {
  /**
   * A `GoogleGenAI` client. Its key, address, retries and time-out apply. It retries only when
   * given `httpOptions.retryOptions`.
   */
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

/** These take no image or file in a function's response, and show no calls of Google's own tools. */
const BEFORE_3 = /gemini-[12]\b/;

/** A forced call is held to the schemas, and Gemini refuses those that are too much for that. */
const CANNOT_FORCE = /too many states|too much branching|forced function calling|invalid argument/i;

/**
 * A model on Gemini's generateContent API.
 *
 * It reads PDFs, audio and video. `@google/genai` before 1.6 is refused, since it drops the
 * parameters of tools.
 *
 * Inside Jest, `@google/genai` 3.6 fails with "Undici globalDispatcher is not available". Give it
 * `httpOptions: { fetch: (url, init) => fetch(url, { ...init, dispatcher: undefined }) }`.
 */
export function geminiModel(options: GeminiModelOptions): Model {
  checkOptions('geminiModel', options, 'models.generateContent', []);
  const { client, model, settings = {} } = options;
  refuseOldClient(client);
  const provider = client.vertexai ? 'gcp.vertex_ai' : 'gcp.gemini';
  const opaque = new OpaqueData<Part[]>(provider, { api: 'generateContent', model });
  const toolboxOf = toolboxes(GEMINI, false);
  const isOld = BEFORE_3.test(model);
  const showsServerCalls = !isOld && !client.vertexai;

  async function send(request: ModelRequest, tools: WireTools, canForce = true): Promise<unknown> {
    const { toolChoice: choice, onText, signal } = request;
    const { system, turns } = toDialogue(toTurns(GEMINI, request.messages));
    const { note, ...toolSettings } = writeTools(
      { tools, choice, canForce, showsServerCalls },
      settings,
    );
    const contents = toContents(turns, opaque, !isOld);
    const body: GenerateContentParameters = {
      model,
      contents: note ? [...contents, { role: 'user', parts: [{ text: note }] }] : contents,
      config: {
        ...settings,
        ...toolSettings,
        systemInstruction:
          [settings.systemInstruction, system].filter(Boolean).join('\n\n') || undefined,
        stopSequences: stopStrings(request, settings.stopSequences, 5),
        abortSignal: signal,
      },
    };
    const method = onText ? 'generateContentStream' : 'generateContent';
    try {
      return await client.models[method](body as never, undefined as never);
    } catch (error) {
      if (!canForce || !isForced(choice) || !isRefusal(error, CANNOT_FORCE)) throw error;
      return send(request, tools, false);
    }
  }

  async function generate(request: Attempt): Promise<ModelReply> {
    const toolbox = toolboxOf(request.tools);
    const answer = await send(request, toolbox.wire);
    const chunks = request.onText ? (answer as AsyncIterable<Chunk>) : [answer as Chunk];
    const reply = await collect(chunks, request);

    const { candidate, promptFeedback, sources } = reply;
    const joined = joinCalls(reply.parts);
    const parts = joined ?? reply.parts.filter(({ functionCall }) => !functionCall);
    const read = GEMINI.readReply({
      candidates: [{ finishReason: candidate.finishReason ?? null, content: { parts } }],
      promptFeedback,
    });
    const { finishMessage: message } = candidate;
    const finish = requireFinish(provider, read, message ? { message } : undefined);
    if (!joined && finish === 'stop') {
      throw new IncompleteReplyError(provider, "a call's partialArgs do not make a whole");
    }
    const text = parts.map(spokenText).join('');
    const kept = finish === 'stop' ? keepParts(parts) : undefined;
    return {
      text,
      toolCalls: read.calls.map(toolbox.restore),
      finish,
      usage: usageOf(reply),
      sources,
      providerData: kept && opaque.seal(kept, text, read.calls.length),
    };
  }

  return createModel({ provider, modelId: model }, generate, readsFile);
}
