import { type ArgumentLimits, DEFAULT_LIMITS } from '../arguments/limits';
import type { InterceptorSource, ToolInterceptor } from '../call/interceptor';
import { reasonInterceptor } from '../call/reason';
import type { CallSettings, FormatError } from '../call/target';
import { buildInterceptor, constructWithoutArguments, type Resolve } from '../declare/resolve';
import type { Embed } from '../search/embed';
import { Meaning } from '../search/meaning';
import { SafeEmitter } from '../support/emitter';
import type { Logger } from '../support/logger';
import { requireCount } from '../support/options';
import { preview } from '../support/text';
import type { ToolEvents } from '../types/events';
import type { Neural } from '../types/tool';

/**
 * A registry's limits on the size of arguments and on calls at once.
 *
 * Below these limits, work on TypeBox and JSON Schema stays near linear, recursive unions and
 * `uniqueItems` included. In a DTO, a value over its `@ArrayMaxSize`, `@MaxLength` or `@Length` is
 * refused before the field's other rules run, and `@ArrayUnique` is linear. An imported tool's
 * pattern is tried only on a text short enough for it to be quick, and is otherwise left to the far
 * side.
 */
export interface ToolLimits extends ArgumentLimits {
  /** The most calls of one batch that run at once. 16 by default. */
  maxConcurrency: number;
}

/** The settings that all of a registry's tools share. */
export interface ToolRegistryOptions {
  /** Advertise `toolcall_reason` on every tool that has no setting of its own. */
  thinkAugment?: boolean;
  /** They wrap every tool, the first one outermost. */
  interceptors?: readonly InterceptorSource[];
  /** The `Neural` that the registry's tools join. */
  neural?: Neural;
  /** Builds tool and interceptor classes, synchronously, for a DI container. */
  resolve?: Resolve;
  /** Hears of faults that are worked around. `console` by default. */
  logger?: Logger;
  /**
   * Words a thrown error for the model, in place of its message. If it fails, the model learns only
   * that the tool failed.
   */
  formatError?: FormatError;
  /** By default, arguments of 4 MiB and 64 levels, and 16 calls of a batch at once. */
  limits?: Partial<ToolLimits>;
  /** Mend arguments that have only one reading. On by default. */
  repair?: boolean;
  /** Put arguments, results and reasons on OpenTelemetry spans. Off by default. */
  recordContent?: boolean;
  /** Turns texts into embeddings, so that `find` and `search_tools` rank by meaning too. */
  embed?: Embed;
  /** How long one call of `embed` may take before the search goes by words. 10,000 by default. */
  embedTimeoutMs?: number;
}

export const REGISTRY_OPTIONS: readonly (keyof ToolRegistryOptions)[] = [
  'thinkAugment',
  'interceptors',
  'neural',
  'resolve',
  'logger',
  'formatError',
  'limits',
  'repair',
  'recordContent',
  'embed',
  'embedTimeoutMs',
];

/** The settings that the tools of one registry share. */
export class RegistrySettings implements CallSettings {
  readonly limits: ToolLimits;
  readonly repair: boolean;
  readonly recordContent: boolean;
  readonly logger: Logger;
  readonly resolve: Resolve;
  readonly formatError: FormatError | undefined;
  readonly meaning: Meaning | undefined;
  readonly events: SafeEmitter<ToolEvents>;
  readonly auditEvents: SafeEmitter<ToolEvents>;
  readonly reason = reasonInterceptor(() => this.thinkAugment);
  readonly interceptors: ToolInterceptor[];
  thinkAugment: boolean;

  constructor(options: ToolRegistryOptions = {}, parent?: RegistrySettings) {
    const { maxBytes, maxDepth, maxConcurrency } = options.limits ?? {};
    this.limits = {
      maxBytes: requireCount('limits.maxBytes', maxBytes ?? DEFAULT_LIMITS.maxBytes),
      maxDepth: requireCount('limits.maxDepth', maxDepth ?? DEFAULT_LIMITS.maxDepth),
      maxConcurrency: requireCount('limits.maxConcurrency', maxConcurrency ?? 16),
    };
    this.repair = options.repair ?? true;
    this.recordContent = options.recordContent ?? false;
    this.thinkAugment = options.thinkAugment ?? false;
    this.logger = options.logger ?? console;
    this.resolve = options.resolve ?? constructWithoutArguments(this.logger);
    this.formatError = options.formatError;
    this.meaning = parent?.meaning ?? meaningOf(options, this.logger);
    this.events = new SafeEmitter(this.logger);
    this.auditEvents = parent?.auditEvents ?? this.events;
    this.interceptors = (options.interceptors ?? []).map((source) =>
      buildInterceptor(source, this.resolve, 'ToolRegistry'),
    );
  }

  /** For the runtime's own tools, which only `audit` hears of, and no interceptor wraps. */
  forSibling(): RegistrySettings {
    const { formatError, limits, logger, repair, recordContent } = this;
    return new RegistrySettings({ formatError, limits, logger, repair, recordContent }, this);
  }
}

function meaningOf({ embed, embedTimeoutMs = 10_000 }: ToolRegistryOptions, logger: Logger) {
  requireCount('embedTimeoutMs', embedTimeoutMs);
  if (embed === undefined) return undefined;
  if (typeof embed === 'function') return new Meaning(embed, embedTimeoutMs, logger);
  throw new TypeError(`embed must be a function of a list of texts, but got ${preview(embed)}.`);
}
