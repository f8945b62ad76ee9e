import type { Tool, ToolExecutionOptions, ToolSet } from 'ai' with { 'resolution-mode': 'import' };
import { type CallContext, cloneJson, type OptionsArgument, type ToolView } from '../../core/src';
import { isApprovedIn } from './approval';
import { type Output, outputOf, toModelOutput } from './output';

export interface AiSdkOptions {
  /** Passes on a generator's values as preliminary results. */
  progress?: boolean;
  /** Lets an approval from the AI SDK's `toolApproval` flow satisfy `@RequireApproval`. */
  trustApprovals?: boolean;
}

/** How the AI SDK knows a schema of its own. The symbol is global, so it needs no import. */
const SCHEMA = Symbol.for('vercel.ai.schema');

/** The `tools` of `generateText`, `streamText` or an agent. It is cheap to call for each request. */
export function toAiSdk<Deps>(
  tools: ToolView<Deps>,
  ...[options]: OptionsArgument<AiSdkOptions, Deps>
): ToolSet {
  if (typeof tools?.dispatch !== 'function') {
    throw new TypeError('toAiSdk takes a ToolRegistry, or a view of one.');
  }
  const entries = tools.getSchemas('openai-chat').map(({ function: schema }) => {
    const { name, description, parameters } = schema;
    const tool = {
      description,
      inputSchema: {
        [SCHEMA]: true,
        // A provider may edit what it is given.
        get jsonSchema() {
          return cloneJson(parameters);
        },
        // The registry validates, after it has mended what it can.
        validate: undefined,
      } as unknown as Tool['inputSchema'],
      execute: executor(tools as ToolView, name, options ?? {}),
      toModelOutput: ({ output }: { output: Output }) => toModelOutput(output),
    };
    return [name, tool] as const;
  });
  return Object.fromEntries(entries);
}

function executor(tools: ToolView, name: string, options: AiSdkOptions & { deps?: unknown }) {
  return (input: unknown, execution: ToolExecutionOptions<unknown>) => {
    const { toolCallId: id, abortSignal: signal, messages } = execution;
    const request = { id, name, arguments: input };
    const approved = options.trustApprovals === true && isApprovedIn(messages, request);
    const context: CallContext = { deps: options.deps, signal, approved, canAskApproval: false };
    if (!options.progress) return tools.call(request, context).then(outputOf);
    return (async function* () {
      for await (const result of tools.stream(request, context)) yield outputOf(result);
    })();
  };
}
