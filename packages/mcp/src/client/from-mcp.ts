import type { Client, Tool } from '@modelcontextprotocol/client';
import {
  importTool,
  isRecord,
  type LoadedTool,
  MAX_TIMER_MS,
  messageOf,
  preview,
  requireCount,
  requireKnownOptions,
} from '../../../core/src';
import { tagsOf } from '../annotations';
import { callTool } from './call-tool';
import { listTools } from './list-tools';
import { type McpClient, type McpClientV1, requireConnected, serverLabel } from './mcp-client';

export interface SkippedMcpTool {
  name: string;
  reason: string;
}

export interface FromMcpOptions {
  /** Believe the server's hints: a read-only or idempotent tool is then retried after a time-out. */
  trusted?: boolean;
  /** How long a call may be silent. Progress starts the count again. 60,000 by default. */
  timeoutMs?: number;
  /** Hears of each tool that cannot be used. By default, it is a warning on the console. */
  onSkip?: (skipped: SkippedMcpTool) => void;
}

/** The tools of a connected MCP client, for `register`. The client stays yours to close. */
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
    const { name, description, title, inputSchema, outputSchema, annotations } = definition;
    const source = serverLabel(this.client);
    const remote = { client: this.client, definition, timeoutMs: this.#timeoutMs };
    const tags = tagsOf(annotations);
    const isRepeatable = tags.includes('idempotent') || tags.includes('read-only');
    const tool = {
      name,
      description: [description, title].find((text) => typeof text === 'string') ?? '',
      tags,
      idempotent: this.options.trusted === true && isRepeatable,
      run: (args, { signal }) => callTool(remote, args, signal),
    } satisfies Partial<Parameters<typeof importTool>[0]>;
    // The client refuses each call of a tool whose output schema is broken. Better to know now.
    if (outputSchema) importTool({ ...tool, source: `${source} (output)`, params: outputSchema });
    return importTool({ ...tool, source, params: inputSchema });
  }
}

function checkEntry(entry: unknown): Tool {
  const { name, inputSchema, execution } = Object(entry) as Partial<Tool>;
  if (typeof name !== 'string' || name === '') throw new Error('It has no name.');
  if (!isRecord(inputSchema) || (inputSchema.type ?? 'object') !== 'object') {
    throw new Error(`Its inputSchema must describe an object, but is ${preview(inputSchema)}.`);
  }
  if (execution?.taskSupport === 'required') throw new Error('It runs only as an MCP task.');
  return entry as Tool;
}
