import { types } from 'node:util';
import { isWrapped, isWrapper } from '../arguments/check';
import type { CallContext } from '../call/context';
import type { Host } from '../call/host';
import type { ToolInterceptor } from '../call/interceptor';
import { Invocation } from '../call/invocation';
import { runCall } from '../call/pipeline';
import { REASON_FIELD } from '../call/reason';
import { streamCall } from '../call/stream-call';
import type { ToolReturn, ToolSuccess } from '../call/tool-return';
import type { ToolDefinition } from '../declare/definition';
import { checkFamily, type PromptFamily } from '../prompt/positions';
import type { PromptContext } from '../prompt/prompt';
import { askForPrompt, type PlacedPrompt } from '../prompt/tool-prompts';
import type { ObjectSchema } from '../schema/json-schema';
import { WRAPPER_FIELD } from '../schema/root';
import type { MaybePromise } from '../support/maybe-async';
import { cloneJson, deepFreeze } from '../support/objects';
import type { ToolSchema } from '../wire/formats';
import type { Neural } from './neural';
import { optionsOf, successOrThrow, successesOrThrow } from './program-door';
import { unknownTool } from './unknown-tool';

/** The most calls that may lead to a call, tool to tool. */
const MAX_DEPTH = 32;

/** How a tool joined its registry. */
export interface Placement {
  name?: string;
  namespace?: string | undefined;
  deferred?: boolean | undefined;
  interceptors?: readonly ToolInterceptor[];
}

/** A tool that is ready to call, whatever its source. Its methods are for programs, and throw. */
export class LoadedTool {
  readonly name: string;
  readonly description: string;
  readonly version: string | undefined;
  readonly tags: readonly string[];
  readonly namespace: string | undefined;
  readonly idempotent: boolean;
  /** The tool's own setting, if it has one. */
  readonly thinkAugment: boolean | undefined;
  /** A chain offers it only after the model has found it with `search_tools`. */
  readonly deferred: boolean;
  /** @internal */
  readonly definition: ToolDefinition;
  /** @internal The interceptors that have a `prepare` hook, outermost first. */
  readonly preparers: readonly ToolInterceptor[];
  /** @internal Likewise for `intercept`. */
  readonly wrappers: readonly ToolInterceptor[];
  /** @internal */
  isEnabled = true;
  readonly #host: Host;
  readonly #interceptors: readonly ToolInterceptor[];
  #neural: Neural | undefined;
  #advertised: { schema: ToolSchema; thinkAugment: boolean } | undefined;

  /** @internal */
  constructor(definition: ToolDefinition, host: Host, placement: Placement = {}) {
    this.name = placement.name ?? definition.name;
    this.description = definition.description;
    this.version = definition.version;
    this.tags = definition.tags;
    this.namespace = placement.namespace;
    this.idempotent = definition.idempotent;
    this.thinkAugment = definition.thinkAugment;
    this.deferred = placement.deferred ?? false;
    this.definition = placement.interceptors?.length
      ? { ...definition, interceptors: [...placement.interceptors, ...definition.interceptors] }
      : definition;
    this.#host = host;
    this.#interceptors = [host.reason, ...host.interceptors, ...this.definition.interceptors];
    this.preparers = this.#interceptors.filter((interceptor) => interceptor.prepare);
    this.wrappers = this.#interceptors.filter((interceptor) => interceptor.intercept);
  }

  /** The arguments' schema, always of an object, before interceptors add to it. */
  get paramsJsonSchema(): ObjectSchema {
    return deepFreeze(this.definition.params.jsonSchema);
  }

  get enabled(): boolean {
    return this.isEnabled;
  }

  get neural(): Neural | undefined {
    return this.#neural;
  }

  /** @internal */
  get host(): Host {
    return this.#host;
  }

  /** @internal What a model is shown, in no provider's format yet. */
  get advertised(): ToolSchema {
    const { thinkAugment } = this.#host;
    if (this.#advertised?.thinkAugment !== thinkAugment) {
      const parameters = this.#interceptors.reduceRight((schema, interceptor) => {
        if (!interceptor.advertise) return schema;
        // A user's hook gets a copy that it is free to edit.
        const own = interceptor === this.#host.reason ? schema : cloneJson(schema);
        return interceptor.advertise(own, this) ?? own;
      }, this.paramsJsonSchema);
      const schema = deepFreeze({ name: this.name, description: this.description, parameters });
      this.#advertised = { schema, thinkAugment };
    }
    return this.#advertised.schema;
  }

  async call(args?: unknown, context?: CallContext): Promise<ToolSuccess> {
    return successOrThrow(await this.answer(args, optionsOf(context)));
  }

  /** Throws a `ProtocolError` if the tool, a validator or an interceptor is asynchronous. */
  callSync(args?: unknown, context?: CallContext): ToolSuccess {
    return successOrThrow(this.answer(args, optionsOf(context), true) as ToolReturn);
  }

  /** Yields a result for each value of a generator. Leaving early aborts the tool. */
  stream(args?: unknown, context?: CallContext): AsyncGenerator<ToolSuccess, void> {
    return successesOrThrow(
      streamCall(optionsOf(context), (options) => this.answer(args, options)),
    );
  }

  renderPrompt<Family extends PromptFamily>(
    family: Family,
    context: PromptContext,
  ): PlacedPrompt<Family> | null {
    checkFamily(family);
    return askForPrompt(this, family, context);
  }

  /** A tool has one neural at a time, so this takes it off any other. */
  connectToNeural(neural: Neural): void {
    neural.add(this);
    if (this.#neural && !this.#neural.isSame(neural)) this.#neural.remove(this);
    this.#neural = neural;
  }

  disconnectFromNeural(neural: Neural): void {
    if (!this.#neural?.isSame(neural)) {
      throw new Error(
        `${this.name} is not connected to this neural, so it cannot be disconnected.`,
      );
    }
    neural.remove(this);
    this.#neural = undefined;
  }

  /** @internal A program's call, with a failure as a result instead of an exception. */
  answer(args: unknown, options: CallContext, isSync = false): MaybePromise<ToolReturn> {
    const callId = options.currentToolCallId;
    if (!this.isEnabled) return unknownTool({ id: callId, name: this.name, arguments: args }, []);
    // A program passes the value itself. Only models need the wrapper.
    const needsWrapper = isWrapped(this.definition.params) && !isOnlyWrapper(args);
    const json = needsWrapper ? { [WRAPPER_FIELD]: args } : args;
    const invocation = new Invocation(this, callId, json, options, isSync);
    if ((options.depth ?? 0) > MAX_DEPTH) {
      const message =
        `Calls between tools passed the depth limit of ${MAX_DEPTH} at ${this.name}. ` +
        `They are probably calling each other in a loop.`;
      return invocation.failed({ code: 'depth_exceeded', message });
    }
    if (isSync && this.#isDeclaredAsync()) invocation.refuseAsync();
    const outcome = runCall(invocation);
    return invocation.wentAsync ? invocation.refuseAsync(outcome) : outcome;
  }

  #isDeclaredAsync(): boolean {
    const hooks = this.#interceptors.flatMap(({ prepare, intercept }) => [prepare, intercept]);
    return this.definition.isAsync || hooks.some(types.isAsyncFunction);
  }
}

/** An object with an `input` among other fields is the value itself. */
function isOnlyWrapper(args: unknown): boolean {
  const isExpected = (key: string) => key === WRAPPER_FIELD || key === REASON_FIELD;
  return isWrapper(args) && Object.keys(args).every(isExpected);
}
