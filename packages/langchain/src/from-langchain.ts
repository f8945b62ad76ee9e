import type { StructuredToolInterface } from '@langchain/core/tools';
import {
  importTool,
  type LoadedTool,
  messageOf,
  preview,
  randomHex,
  toArray,
  type ToolContext,
  ToolDefinitionError,
  toolReturn,
} from '../../core/src';
import { langChain } from './library';
import { fromOutput } from './messages';

/** The result of `tool()` or `asTool()`, or an instance of `StructuredTool` or `Tool`. */
export interface LangChainTool {
  name: string;
  description?: string;
  schema: unknown;
  invoke(input: never, config?: never): Promise<unknown>;
}

/** What `fromLangChain` passes to the tools that it imports. */
export interface FromLangChainOptions<Deps = unknown> {
  /** Adds to the `RunnableConfig` of each call. Without it, `deps` never reach the tool. */
  config?: (context: ToolContext<Deps>) => object;
}

/**
 * LangChain tools, for `register`.
 *
 * It takes tools with a Zod 3, Zod 4 or JSON schema, string tools, and runnables made with
 * `asTool`. The registry checks the arguments against the JSON Schema, and runs its interceptors.
 * LangChain then applies the schema's refinements and transforms, once. A tool gets the call's
 * signal in its config, and `toolcall_reason` only if it declares that field.
 *
 * - A value or content blocks are `origin`. The model reads them as LangChain words them, and
 *   inline images become `images`.
 * - With content and an artifact, the artifact is `origin`, which no model sees.
 * - A throw, or a `ToolMessage` with `status: 'error'`, is `execution_failed`.
 * - A LangGraph `Command` is `invalid_return`, as there is no graph to carry it out.
 */
export function fromLangChain<Deps = unknown>(
  tools: LangChainTool | readonly LangChainTool[],
  { config }: FromLangChainOptions<Deps> = {},
): LoadedTool[] {
  langChain();
  return toArray(tools).map((tool) => {
    if (typeof tool?.invoke !== 'function' || typeof tool.name !== 'string' || !tool.schema) {
      throw new ToolDefinitionError(
        'missing_tool',
        `fromLangChain: ${preview(tool)} is not a LangChain tool that can run here. Pass the ` +
          `result of tool(), or a toolkit's getTools().`,
      );
    }
    return importTool({
      name: tool.name,
      description: tool.description ?? '',
      source: 'LangChain',
      params: inputSchemaOf(tool),
      run: (args, context) => invoke(tool, args, context, config?.(context as ToolContext<Deps>)),
    });
  });
}

interface GivesJsonSchema {
  '~standard'?: { jsonSchema?: { input(options: { target: string }): object } };
}

/** Plain JSON Schema, so that the tool's own transforms run once, in LangChain. */
function inputSchemaOf({ name, schema }: LangChainTool): object {
  try {
    // LangChain's conversion describes a Zod 4 schema's output, where a default is required.
    const json =
      (schema as GivesJsonSchema)['~standard']?.jsonSchema?.input({ target: 'draft-2020-12' }) ??
      langChain().toJsonSchema(schema as StructuredToolInterface['schema']);
    return { ...json };
  } catch (cause) {
    throw new ToolDefinitionError(
      'invalid_schema',
      `${preview(name)} of LangChain: its schema must be expressible as JSON Schema, but is not ` +
        `(${messageOf(cause)}). Correct the schema.`,
      { cause },
    );
  }
}

async function invoke(tool: LangChainTool, args: unknown, context: ToolContext, config?: object) {
  // Given a whole call, as in an agent, a tool answers with its status and artifact too.
  const id = context.currentToolCallId || `call_${randomHex(8)}`;
  const call = { type: 'tool_call' as const, id, name: tool.name, args: args as object };
  const { signal } = context;
  try {
    return fromOutput(await (tool as StructuredToolInterface).invoke(call, { ...config, signal }));
  } catch (cause) {
    // By name, as the ES module and CommonJS builds of LangChain each have their own class.
    if (Object(cause).constructor?.name !== 'ToolInputParsingException') throw cause;
    return toolReturn({ error: { code: 'invalid_arguments', message: messageOf(cause), cause } });
  }
}
