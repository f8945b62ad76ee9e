import { isAllowed } from '../call/access';
import { abandon, isThenable, type MaybePromise } from '../support/maybe-async';
import type { BoundTool } from './bound-tool';
import type { Catalog } from './catalog';
import type { ToolPredicate } from './filter';

/** What a selection holds at one version of its registry, and what is derived from that. */
interface Snapshot {
  version: number;
  members: Set<BoundTool> | undefined;
  offered: readonly BoundTool[];
  /** Those of `offered` that have access rules. */
  restricted: readonly BoundTool[];
  schemas: Map<string, unknown>;
}

/** Which of a catalog's tools a view holds: those that a filter admits and a caller may use. */
export class Selection {
  #snapshot: Snapshot | undefined;

  constructor(
    readonly catalog: Catalog,
    private readonly admits?: ToolPredicate,
    /** Once there is a caller, the tools with access rules that the caller has passed. */
    private readonly passed?: ReadonlySet<BoundTool>,
  ) {}

  get current(): Snapshot {
    const { version, tools } = this.catalog;
    if (this.#snapshot?.version !== version) {
      const members = this.admits && new Set([...tools.keys()].filter(this.admits));
      const offered = Object.freeze(
        [...(members ?? tools.keys())].filter((tool) => tool.enabled && !this.hides(tool)),
      );
      const restricted = offered.filter(hasRules);
      this.#snapshot = { version, members, offered, restricted, schemas: new Map() };
    }
    return this.#snapshot;
  }

  get hasCaller(): boolean {
    return this.passed !== undefined;
  }

  /** The tool of this name or wire name that the filter admits, even a disabled or hidden one. */
  find(name: string): BoundTool | undefined {
    const tool = this.catalog.callable.get(name);
    if (tool === undefined || this.admits === undefined) return tool;
    return this.current.members?.has(tool) ? tool : undefined;
  }

  /** A tool that was registered after the rules were asked is hidden too. */
  hides(tool: BoundTool): boolean {
    return this.passed !== undefined && hasRules(tool) && !this.passed.has(tool);
  }

  narrow(inner: ToolPredicate): Selection {
    const { admits: outer } = this;
    const admits: ToolPredicate = outer ? (tool) => outer(tool) && inner(tool) : inner;
    return new Selection(this.catalog, admits, this.passed);
  }

  forCaller(deps: unknown): MaybePromise<Selection> {
    const { restricted } = this.current;
    const verdicts = restricted.map((tool) => isAllowed(tool, deps));
    if (!verdicts.some(isThenable)) return this.#keeping(restricted, verdicts);
    return Promise.all(verdicts).then((ready) => this.#keeping(restricted, ready));
  }

  /** For a door that cannot wait. A rule that gives a promise hides its tool. */
  forCallerNow(deps: unknown, door: string): Selection {
    const { restricted } = this.current;
    const verdicts = restricted.map((tool) => isAllowed(tool, deps));
    const late = restricted.filter((_, index) => isThenable(verdicts[index]));
    verdicts.forEach(abandon);
    if (late.length > 0) {
      this.catalog.settings.logger.warn(
        `${door} cannot wait for the access rules of ${late.map(({ name }) => name).join(', ')}, ` +
          `and leaves them out. Use the view that await registry.allowed(deps) gives.`,
      );
    }
    return this.#keeping(restricted, verdicts);
  }

  #keeping(asked: readonly BoundTool[], verdicts: readonly unknown[]): Selection {
    const passed = new Set(asked.filter((_, index) => verdicts[index] === true));
    return new Selection(this.catalog, this.admits, passed);
  }
}

const hasRules = (tool: BoundTool) => tool.hooks.allowsCaller.length > 0;
