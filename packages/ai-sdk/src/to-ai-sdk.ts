import type { Tool, ToolExecutionOptions, ToolSet } from 'ai' with { 'resolution-mode': 'import' };
import {
  type CallContext,
  cloneJson,
  type JsonSchema,
  type OptionsArgument,
  type ToolReturn,
  type ToolView,
} from '../../core/src';
import { approvedAnswers } from './answers';
import { isApprovedIn } from './approval';
import { outputOf, toModelOutput } from './output';
import { refuseOldVersion, takesFileParts } from './version';

/** What `toAiSdk` takes, besides the `deps` of every call. */
export interface AiSdkOptions {
  /**
   * Passes on a generator's values as preliminary results. The first releases of version 5 have
   * none, and give only the last value.
   */
  progress?: boolean;
  /** Lets an approval from the AI SDK's own flow satisfy `@RequireApproval`. */
  trustApprovals?: boolean;
}

/** How the AI SDK knows a schema of its own. The symbol is global, so it needs no import. */
const SCHEMA = Symbol.for('vercel.ai.schema');
/** Version 5 also asks for this one. */
const VALIDATOR = Symbol.for('vercel.ai.validator');

/**
 * The `tools` of `generateText`, `streamText` or an agent. It is cheap to call for each request.
 *
 * A tool that is disabled or forbidden later no longer runs. The run's `abortSignal` is the tool's
 * signal. Version 4 of the AI SDK is refused when it first reads a tool.
 *
 * A result's `output` is the text that the model gets, or `{ text, images, files? }`. A tool's
 * `returns` is its `outputSchema`, unless it has `formatOutput` or may give nothing. Its `output`
 * is then the declared fields. The AI SDK makes the model's text from the output. So a result with
 * attachments or other words, such as an interceptor's or a shortened text, is
 * `{ text, images, data }` instead.
 *
 * A failure is a `tool-error` part that holds a `ToolExecutionError`, and the model gets the
 * registry's wording of it. An error that `formatError` or an interceptor reworded has no `cause`
 * there, so log it from the registry's `result` event.
 *
 * With `trustApprovals`, a held call runs if the last message approves it with the same id, name
 * and arguments. A `prepare` hook that changes its own output again can never be approved here.
 */
export function toAiSdk<Deps>(
  tools: ToolView<Deps>,
  ...[options]: OptionsArgument<AiSdkOptions, Deps>
): ToolSet {
  if (typeof tools?.dispatch !== 'function') {
    throw new TypeError('toAiSdk takes a ToolRegistry, or a view of one.');
  }
  // An application may hold two versions, so what a call shows outweighs what is installed.
  let isBeforeVersion7 = false;
  const takesFiles = () => !isBeforeVersion7 && takesFileParts();
  const offered = tools.allowedNow(options?.deps, 'toAiSdk');
  const entries = offered.getSchemas('openai-chat').map(({ function: schema }, index) => {
    const { name, description, parameters } = schema;
    const { returns, dataSchema } = offered.offered[index]?.definition ?? {};
    const toOutput = (result: ToolReturn) => outputOf(result, returns !== undefined);
    const execute = executor(tools as ToolView, name, options ?? {}, toOutput);
    const tool = {
      description,
      inputSchema: schemaOf(parameters),
      ...(dataSchema && { outputSchema: schemaOf(dataSchema) }),
      execute(input: unknown, execution: ToolExecutionOptions<unknown>) {
        isBeforeVersion7 = 'experimental_context' in execution;
        return execute(input, execution);
      },
      toModelOutput: (given: unknown) => toModelOutput(given, takesFiles),
    };
    return [name, refuseOldVersion(tool) as ToolSet[string]] as const;
  });
  return Object.fromEntries(entries);
}

function schemaOf(jsonSchema: JsonSchema): Tool['inputSchema'] {
  return {
    [SCHEMA]: true,
    [VALIDATOR]: true,
    // A provider may edit what it is given.
    get jsonSchema() {
      return cloneJson(jsonSchema);
    },
    // The registry validates: arguments after it has mended what it can, and results.
    validate: undefined,
  } as unknown as Tool['inputSchema'];
}

function executor(
  tools: ToolView,
  name: string,
  options: AiSdkOptions & { deps?: unknown },
  toOutput: (result: ToolReturn) => unknown,
) {
  return (input: unknown, execution: ToolExecutionOptions<unknown>) => {
    const { toolCallId: id, abortSignal: signal, messages } = execution;
    const request = { id, name, arguments: input };
    const approved = options.trustApprovals === true && isApprovedIn(messages, request);
    const context: CallContext = { deps: options.deps, signal, canAskApproval: false };
    const call = async () => {
      if (!approved) return toOutput(await tools.call(request, context));
      const once = (given: CallContext) => [tools.call(request, given)];
      const { value } = await approvedAnswers(tools, request, context, once).next();
      return toOutput(value as ToolReturn);
    };
    if (!options.progress) return call();
    const outputs = (async function* () {
      const stream = (given: CallContext) => tools.stream(request, given);
      const results = approved ? approvedAnswers(tools, request, context, stream) : stream(context);
      for await (const result of results) yield toOutput(result);
    })();
    // The first releases of version 5 have no preliminary results, and await whatever they get.
    const then: Promise<unknown>['then'] = (...handlers) => call().then(...handlers);
    return Object.assign(outputs, { then });
  };
}
