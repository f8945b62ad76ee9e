import { isWrapped, isWrapper } from '../arguments/check';
import { type Hooks, sortByHook, type ToolInterceptor } from '../call/interceptor';
import { Invocation } from '../call/invocation';
import { runCall } from '../call/pipeline';
import { REASON_FIELD } from '../call/reason';
import { streamCall } from '../call/stream-call';
import type { CallTarget } from '../call/target';
import type { ToolDefinition } from '../declare/definition';
import { checkFamily } from '../prompt/positions';
import { askForPrompt, type PromptSource, type PromptWriter } from '../prompt/tool-prompts';
import { WRAPPER_FIELD } from '../schema/root';
import { isAsyncFunction } from '../support/kinds';
import type { MaybePromise } from '../support/maybe-async';
import { cloneJson, deepFreeze } from '../support/objects';
import type { JsonSchema, ObjectSchema } from '../types/json-schema';
import type { ToolSchema } from '../types/model';
import type { PromptFamily } from '../types/positions';
import type {
  CallContext,
  LoadedTool,
  Neural,
  PlacedPrompt,
  PromptContext,
  Retention,
} from '../types/tool';
import type { ToolReturn, ToolSuccess } from '../types/tool-return';
import { networkOf } from './neural';
import { optionsOf, successesOrThrow, successOrThrow } from './program-door';
import type { RegistrySettings } from './settings';
import { refuseUnknown } from './unknown-tool';

/** How a tool joined its registry. */
export interface Placement {
  name?: string;
  namespace?: string | undefined;
  deferred?: boolean | undefined;
  interceptors?: readonly ToolInterceptor[] | undefined;
}

/** A definition under one registry's settings. Every `LoadedTool` is one of these. */
export class BoundTool implements LoadedTool, CallTarget, PromptWriter {
  readonly name: string;
  readonly description: string;
  readonly version: string | undefined;
  readonly tags: readonly string[];
  readonly namespace: string | undefined;
  readonly idempotent: boolean;
  readonly thinkAugment: boolean | undefined;
  readonly deferred: boolean;
  readonly endsRun: boolean;
  readonly external: boolean;
  readonly retain: Retention | undefined;
  readonly definition: ToolDefinition;
  readonly hooks: Hooks;
  enabled = true;
  nullMeansAbsent = false;
  readonly #settings: RegistrySettings;
  #neural: Neural | undefined;
  #advertised: { schema: ToolSchema; thinkAugment: boolean } | undefined;

  constructor(definition: ToolDefinition, settings: RegistrySettings, placement: Placement = {}) {
    this.name = placement.name ?? definition.name;
    this.description = definition.description;
    this.version = definition.version;
    this.tags = definition.tags;
    this.namespace = placement.namespace;
    this.idempotent = definition.idempotent;
    this.thinkAugment = definition.thinkAugment;
    this.deferred = placement.deferred ?? false;
    this.endsRun = definition.endsRun;
    this.external = definition.external;
    this.retain = definition.retain;
    this.definition = placement.interceptors?.length
      ? { ...definition, interceptors: [...placement.interceptors, ...definition.interceptors] }
      : definition;
    this.#settings = settings;
    const { reason, interceptors } = settings;
    this.hooks = sortByHook([reason, ...interceptors, ...this.definition.interceptors]);
  }

  get paramsJsonSchema(): ObjectSchema {
    return deepFreeze(this.definition.params.jsonSchema);
  }

  get returnsJsonSchema(): JsonSchema | undefined {
    return deepFreeze(this.definition.returnsJsonSchema());
  }

  get neural(): Neural | undefined {
    return this.#neural;
  }

  get settings(): RegistrySettings {
    return this.#settings;
  }

  get owner(): string {
    return this.definition.owner;
  }

  get prompt(): PromptSource | undefined {
    return this.definition.prompt;
  }

  /** What a model is shown, in no provider's format yet. */
  get advertised(): ToolSchema {
    const { thinkAugment, reason } = this.#settings;
    if (this.#advertised?.thinkAugment !== thinkAugment) {
      const parameters = this.hooks.advertise.reduceRight((schema, interceptor) => {
        // A user's hook gets a copy that it is free to edit.
        const own = interceptor === reason ? schema : cloneJson(schema);
        return interceptor.advertise?.(own, this) ?? own;
      }, this.paramsJsonSchema);
      const schema = deepFreeze({ name: this.name, description: this.description, parameters });
      this.#advertised = { schema, thinkAugment };
    }
    return this.#advertised.schema;
  }

  async call(args?: unknown, context?: CallContext): Promise<ToolSuccess> {
    const options = optionsOf(context);
    return successOrThrow(await this.answer(args, options), options);
  }

  callSync(args?: unknown, context?: CallContext): ToolSuccess {
    const options = optionsOf(context);
    return successOrThrow(this.answer(args, options, true) as ToolReturn, options);
  }

  stream(args?: unknown, context?: CallContext): AsyncGenerator<ToolSuccess, void> {
    const options = optionsOf(context);
    const results = streamCall(options, (streaming) => this.answer(args, streaming));
    return successesOrThrow(results, options);
  }

  renderPrompt<Family extends PromptFamily>(
    family: Family,
    context: PromptContext,
  ): PlacedPrompt<Family> | null {
    checkFamily(family);
    return askForPrompt(this, family, context);
  }

  connectToNeural(neural: Neural): void {
    const [from, to] = [this.#neural && networkOf(this.#neural), networkOf(neural)];
    to.add(this);
    if (from !== to) from?.remove(this);
    this.#neural = neural;
  }

  disconnectFromNeural(neural: Neural): void {
    if (!this.#neural || networkOf(this.#neural) !== networkOf(neural)) {
      throw new Error(
        `${this.name} is not connected to this neural, so it cannot be disconnected.`,
      );
    }
    networkOf(neural).remove(this);
    this.#neural = undefined;
  }

  answer(args: unknown, options: CallContext, isSync = false): MaybePromise<ToolReturn> {
    const { currentToolCallId: id } = options;
    if (!this.enabled) {
      return refuseUnknown({ id, name: this.name, arguments: args }, this.#settings, options);
    }
    // A program passes the value itself. Only models need the wrapper.
    const needsWrapper = isWrapped(this.definition.params) && !isOnlyWrapper(args);
    const json = needsWrapper ? { [WRAPPER_FIELD]: args } : args;
    const invocation = new Invocation(this, id, json, options, isSync);
    if (isSync && this.#isDeclaredAsync()) invocation.refuseAsync();
    const outcome = runCall(invocation);
    return invocation.wentAsync ? invocation.refuseAsync(outcome) : outcome;
  }

  #isDeclaredAsync(): boolean {
    const { prepare, intercept } = this.hooks;
    const hooks = [...prepare.map((one) => one.prepare), ...intercept.map((one) => one.intercept)];
    return this.definition.isAsync || hooks.some(isAsyncFunction);
  }
}

/** An object with an `input` among other fields is the value itself. */
function isOnlyWrapper(args: unknown): boolean {
  const isExpected = (key: string) => key === WRAPPER_FIELD || key === REASON_FIELD;
  return isWrapper(args) && Object.keys(args).every(isExpected);
}
