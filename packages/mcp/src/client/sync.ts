import type { Tool } from '@modelcontextprotocol/client';
import {
  canonicalJson,
  type LoadedTool,
  type RegisterOptions,
  ToolDefinitionError,
  ToolRegistry,
} from '../../../core/src';
import { type FromMcpOptions, McpImporter } from './from-mcp';
import { onListChange } from './list-changes';
import { type McpClient, type McpClientV1, requireConnected, serverLabel } from './mcp-client';

/** The options of `fromMcp` and of `register`, for `syncMcpTools`. */
export interface SyncMcpOptions extends FromMcpOptions, RegisterOptions {
  /** Hears of a list that could not be read again. The tools stay as they were. */
  onError?: (error: unknown) => void;
}

/** The link that `syncMcpTools` keeps between a server and a registry. */
export interface McpSync {
  /** Reads the list now, for a server that does not announce its changes. */
  refresh(): Promise<void>;
  /** Stops following the server, and unregisters its tools. The client stays open. */
  close(): void;
}

/**
 * Registers a server's tools, and keeps the registry in step as its list changes.
 *
 * A tool that you disabled stays disabled when the server changes it or lists it anew. This sets
 * the client's handler for `notifications/tools/list_changed`, which replaces one from the client's
 * own `listChanged` option.
 */
export async function syncMcpTools<Deps>(
  registry: ToolRegistry<Deps>,
  mcpClient: McpClient | McpClientV1,
  options: SyncMcpOptions = {},
): Promise<McpSync> {
  const client = requireConnected(mcpClient);
  const { trusted, timeoutMs, onSkip, onError, ...placement } = options;
  const importer = new McpImporter(client, { trusted, timeoutMs, onSkip });
  const mirror = new Mirror(registry, placement, importer);
  const report =
    onError ??
    ((error) => console.warn(`Could not read the tools of ${serverLabel(client)} again.`, error));

  const stopListening = await onListChange(client, () => void mirror.refresh().catch(report));
  const close = () => {
    stopListening();
    mirror.close();
  };
  await mirror.refresh().catch((error: unknown) => {
    close();
    throw error;
  });
  return { refresh: () => mirror.refresh(), close };
}

/** The tools that one server has in one registry, by the server's names. */
class Mirror<Deps> {
  readonly #placed = new Map<string, { tool: LoadedTool | undefined; fingerprint: string }>();
  /** Outlives a tool, so that a server cannot enable one by changing it or listing it anew. */
  readonly #disabled = new Set<string>();
  #latest: Promise<unknown> = Promise.resolve();
  #waiting: Promise<void> | undefined;
  #isClosed = false;

  constructor(
    private readonly registry: ToolRegistry<Deps>,
    private readonly placement: RegisterOptions,
    private readonly importer: McpImporter,
  ) {}

  /** Reads take turns, so an old list never replaces a newer one, and a burst needs just one. */
  refresh(): Promise<void> {
    this.#waiting ??= this.#latest.then(async () => {
      this.#waiting = undefined;
      const listed = this.#isClosed ? [] : await this.importer.read();
      if (!this.#isClosed) this.#apply(listed);
    });
    this.#latest = this.#waiting.catch(() => {});
    return this.#waiting;
  }

  close(): void {
    this.#isClosed = true;
    this.#apply([]);
  }

  #apply(listed: { tool: LoadedTool; definition: Tool }[]): void {
    const fingerprints = new Set(listed.map(({ definition }) => canonicalJson(definition)));
    for (const [name, { tool, fingerprint }] of this.#placed) {
      if (fingerprints.has(fingerprint)) continue;
      if (tool?.enabled === false) this.#disabled.add(name);
      this.registry.unregister((other) => other === tool);
      this.#placed.delete(name);
    }
    for (const { tool, definition } of listed) {
      if (!this.#placed.has(definition.name)) this.#add(tool, definition);
    }
  }

  #add(source: LoadedTool, definition: Tool): void {
    try {
      this.registry.register(source, this.placement);
    } catch (error) {
      if (!(error instanceof ToolDefinitionError) || error.code !== 'duplicate_name') throw error;
      return this.importer.skip(definition.name, error);
    }
    const tool = this.registry.get(this.#registeredName(source));
    this.#placed.set(definition.name, { tool, fingerprint: canonicalJson(definition) });
    if (this.#disabled.delete(definition.name)) this.registry.disable((other) => other === tool);
  }

  /** Only a registry knows how it joins a namespace to a name. */
  #registeredName(source: LoadedTool): string {
    const { namespace } = this.placement;
    const [tool = source] = new ToolRegistry().register(source, { namespace }).list();
    return tool.name;
  }
}
