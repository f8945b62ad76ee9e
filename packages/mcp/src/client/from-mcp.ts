import type { Client, Tool } from '@modelcontextprotocol/client';
import {
  ForeignSchema,
  importTool,
  isRecord,
  lazy,
  type LoadedTool,
  MAX_TIMER_MS,
  mcpHeaderFaults,
  messageOf,
  OFFER_LONG_INTEGERS,
  preview,
  readForeignResult,
  requireCount,
  requireKnownOptions,
  toArray,
  toolReturn,
  withExactIntegers,
  withNearIntegers,
} from '../../../core/src';
import { tagsOf } from '../annotations';
import { callTool } from './call-tool';
import { listTools } from './list-tools';
import { writeInteger } from './long-integer';
import { type McpClient, type McpClientV1, requireConnected, serverLabel } from './mcp-client';

/**
 * A server's tool that was not imported, and why.
 *
 * A tool is skipped if it takes no object, has no name or a repeated one, or runs only as a task.
 * In the 2026 protocol over HTTP, so is one with an invalid `x-mcp-header`. `syncMcpTools` also
 * skips a tool whose name is already taken.
 */
export interface SkippedMcpTool {
  name: string;
  reason: string;
}

/** How a server's tools are imported. */
export interface FromMcpOptions {
  /** Believe the server's hints: a read-only or idempotent tool is then retried after a time-out. */
  trusted?: boolean;
  /** How long a call may be silent. Progress starts the count again. 60,000 by default. */
  timeoutMs?: number;
  /** Hears of each tool that cannot be used. By default, it is a warning on the console. */
  onSkip?: (skipped: SkippedMcpTool) => void;
}

/**
 * The tools of a connected MCP client, for `register`. The client stays yours to close.
 *
 * It reads every page of the list, and stops at a cursor that is null or leads to nothing new. The
 * server is called by its own name for a tool, and gets `toolcall_reason` only if its schema
 * declares that field.
 *
 * What cannot be checked here is left to the server: a pattern in another language's dialect, a
 * malformed keyword, or a `$ref` to nothing. The rest of the schema still holds, and `checkTools`
 * lists each such place. A value may fit several branches of a `oneOf`, a time may lack its zone,
 * and `\w` and `\d` take every script. An empty `[]` or a `null` in place of a keyword's value
 * means nothing, and a type such as `int` is read as it was meant.
 *
 * An integer of over 15 digits may be given as a string. It is sent exactly: as a number where the
 * runtime has `JSON.rawJSON`, as Node 22 does, and otherwise as that string, for the server to
 * judge. As a number, one over 2^53 is refused if it may have been rounded. The client rounds such
 * numbers in `structuredContent`, but not in a result's text.
 *
 * The server's answer is read as follows.
 *
 * - Text, images and embedded files become `resultForLlm`, `images` and `files`. Audio is named in
 *   the text.
 * - `structuredContent` is `origin` and `data`, whole. The output schema is `returnsJsonSchema`,
 *   and a result that breaks it, formats aside, is `invalid_return`.
 * - Progress is a value of `registry.stream`, and a `progress` event.
 * - A question that your client has no handler for is `input_required`, which is never retried. A
 *   2025 server may word its own error instead.
 * - `isError`, or a JSON-RPC error, is `execution_failed`. A Toolwright server passes on
 *   `invalid_arguments`, `invalid_return`, `too_large`, `timeout`, `connection_lost` and `denied`.
 * - Silence is `timeout`. A dead server or a broken connection is `connection_lost`, at once.
 */
export async function fromMcp(
  client: McpClient | McpClientV1,
  options?: FromMcpOptions,
): Promise<LoadedTool[]> {
  requireKnownOptions('fromMcp', options ?? {}, ['trusted', 'timeoutMs', 'onSkip']);
  const imports = await new McpImporter(requireConnected(client), options).read();
  return imports.map(({ tool }) => tool);
}

/** @internal */
export class McpImporter {
  readonly #timeoutMs: number;

  constructor(
    private readonly client: Client,
    private readonly options: FromMcpOptions = {},
  ) {
    const timeoutMs = requireCount('timeoutMs', options.timeoutMs ?? 60_000);
    this.#timeoutMs = Math.min(timeoutMs, MAX_TIMER_MS);
  }

  async read(): Promise<{ tool: LoadedTool; definition: Tool }[]> {
    const names = new Set<string>();
    return (await listTools(this.client)).flatMap((entry) => {
      try {
        const definition = checkEntry(entry);
        if (names.has(definition.name)) throw new Error('An earlier tool has the same name.');
        const tool = this.#import(definition);
        names.add(definition.name);
        return [{ tool, definition }];
      } catch (error) {
        this.skip(String(Object(entry).name ?? ''), error);
        return [];
      }
    });
  }

  skip(name: string, error: unknown): void {
    const reason = messageOf(error);
    if (this.options.onSkip) this.options.onSkip({ name, reason });
    else console.warn(`Skipped ${preview(name)} of ${serverLabel(this.client)}. ${reason}`);
  }

  #import(definition: Tool): LoadedTool {
    const { name, description, title, inputSchema, annotations } = definition;
    // The client would refuse every call for an output schema that it cannot compile, so we check.
    const { outputSchema, ...unchecked } = definition;
    const output = lazy(() =>
      isRecord(outputSchema) ? readForeignResult(outputSchema) : undefined,
    );
    const remote = {
      client: this.client,
      definition: unchecked,
      output,
      timeoutMs: this.#timeoutMs,
    };
    const tags = tagsOf(annotations);
    const isRepeatable = tags.includes('idempotent') || tags.includes('read-only');
    const standIn = (args: unknown) => withNearIntegers(args, tool.paramsJsonSchema);
    const params = new ForeignSchema(asArguments(inputSchema), { standIn });
    const tool: LoadedTool = importTool({
      name,
      source: serverLabel(this.client),
      params,
      uncheckedReturns: () => output()?.jsonSchema,
      description: [description, title].find((text) => typeof text === 'string') ?? '',
      tags,
      idempotent: this.options.trusted === true && isRepeatable,
      interceptors: [OFFER_LONG_INTEGERS],
      run(given, { signal }) {
        const { args, error } = withExactIntegers(given, tool.paramsJsonSchema, writeInteger);
        return error ? toolReturn({ error }) : callTool(remote, args, signal);
      },
    });
    const [fault] = sendsHeaders(this.client) ? mcpHeaderFaults(tool.paramsJsonSchema) : [];
    if (fault) throw new Error(`At ${fault.path || 'the root'}, its ${fault.problem}.`);
    return tool;
  }
}

function checkEntry(entry: unknown): Tool {
  const { name, execution } = Object(entry) as Partial<Tool>;
  if (typeof name !== 'string' || name === '') throw new Error('It has no name.');
  if (execution?.taskSupport === 'required') throw new Error('It runs only as an MCP task.');
  return entry as Tool;
}

/** A tool that takes nothing may come with no schema, or with PHP's `[]` for one. */
function asArguments(given: unknown): Record<string, unknown> {
  const schema = given ?? {};
  if (Array.isArray(schema) && schema.length === 0) return {};
  if (isRecord(schema)) {
    if (schema.type === undefined) return schema;
    const types = toArray(schema.type ?? 'object');
    if (types.some((type) => /^object$/i.test(String(type)))) return { ...schema, type: 'object' };
  }
  throw new Error(`Its inputSchema must describe an object, but is ${preview(given)}.`);
}

/** Only the 2026 protocol repeats arguments in headers, and stdio has none. */
function sendsHeaders(client: Client): boolean {
  return client.getProtocolEra() === 'modern' && !('pid' in Object(client.transport));
}
