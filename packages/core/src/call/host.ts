import { type ArgumentLimits, DEFAULT_LIMITS } from '../arguments/limits';
import { buildInterceptor, construct, type Resolve } from '../declare/resolve';
import type { Neural } from '../registry/neural';
import { SafeEmitter } from '../support/emitter';
import type { Logger } from '../support/logger';
import { requireCount } from '../support/options';
import type { InterceptorSource, ToolInterceptor } from './interceptor';
import { reasonInterceptor } from './reason';
import type { ToolReturn } from './tool-return';

export interface ToolLimits extends ArgumentLimits {
  /** The most calls of one batch that run at once. 16 by default. */
  maxConcurrency: number;
}

export interface ToolRegistryOptions {
  /** Advertise `toolcall_reason` on every tool that has no setting of its own. */
  thinkAugment?: boolean;
  /** They wrap every tool, the first one outermost. */
  interceptors?: readonly InterceptorSource[];
  neural?: Neural;
  /** Builds tool and interceptor classes, for a DI container. */
  resolve?: Resolve;
  logger?: Logger;
  /** Words a thrown error for the model, in place of its message. */
  formatError?: (error: unknown, call: { toolName: string; callId: string | undefined }) => string;
  limits?: Partial<ToolLimits>;
  /** Mend arguments that have only one reading. On by default. */
  repair?: boolean;
  /** Put arguments, results and reasons on OpenTelemetry spans. Off by default. */
  recordContent?: boolean;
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
];

export interface ToolEvents {
  /** A call has arrived. `arguments` are as they came. */
  call: [call: { toolName: string; callId: string | undefined; arguments: unknown }];
  /** A generator has yielded. */
  progress: [result: ToolReturn];
  /** A call has ended, however it went. */
  result: [result: ToolReturn];
  /** What the registry offers has changed. */
  change: [change: { type: ToolChange; names: string[] }];
}

export type ToolChange = 'register' | 'unregister' | 'enable' | 'disable' | 'thinkAugment';

/** The settings that the tools of one registry share. */
export class Host {
  readonly limits: ToolLimits;
  readonly repair: boolean;
  readonly recordContent: boolean;
  readonly logger: Logger;
  readonly resolve: Resolve;
  readonly formatError: ToolRegistryOptions['formatError'];
  readonly events: SafeEmitter<ToolEvents>;
  readonly reason = reasonInterceptor(() => this.thinkAugment);
  readonly interceptors: ToolInterceptor[];
  thinkAugment: boolean;
  /** Set once strict schemas are handed out, as a null then stands for an absent field. */
  nullMeansAbsent = false;

  constructor(options: ToolRegistryOptions = {}) {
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
    this.resolve = options.resolve ?? construct;
    this.formatError = options.formatError;
    this.events = new SafeEmitter(this.logger);
    this.interceptors = (options.interceptors ?? []).map((source) =>
      buildInterceptor(source, this.resolve, 'ToolRegistry'),
    );
  }
}
