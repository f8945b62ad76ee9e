import {
  type BoundTool,
  checkTools,
  constructPromptContext,
  createIntermediate,
  lazy,
  messageOf,
  type PromptFamily,
  remember,
  renderToolPrompts,
  SCHEMA_FORMATS,
  type SchemaFormat,
  textOf,
  toWireTools,
} from '../../../core/src';
import type { ToolModule } from '../module/load-tools';
import type { Finding, ToolDetail, ToolList } from '../reports';
import { mergeFindings, summaryOf } from '../tool-reports';

const FAMILIES: PromptFamily[] = ['chat', 'desk'];

/** What the page shows of a registry at one moment. */
export class ToolDetails {
  readonly offered: readonly BoundTool[];
  readonly #deps: unknown;
  readonly #findings = new Map<string | undefined, Finding[]>();
  // Strict mode has limits for a whole request, so no tool can be converted alone.
  readonly #schemas = lazy(() =>
    SCHEMA_FORMATS.map((format) => ({
      format,
      loose: this.#wire(format, false),
      strict: this.#wire(format, true),
    })),
  );

  constructor({ tools, deps }: ToolModule) {
    this.offered = tools.offered;
    this.#deps = deps;
    for (const finding of mergeFindings(checkTools(tools).findings)) {
      remember(this.#findings, finding.toolName, () => []).push(finding);
    }
  }

  list(): ToolList {
    const tools = this.offered.map((tool) => ({
      ...summaryOf(tool),
      severity: this.#findings.get(tool.name)?.[0]?.severity,
    }));
    return { tools, findings: this.#findings.get(undefined) ?? [] };
  }

  detail(name: string): ToolDetail | undefined {
    const at = this.offered.findIndex((tool) => tool.name === name);
    const tool = this.offered[at];
    if (tool === undefined) return undefined;
    const schemas = this.#schemas().map(({ format, loose, strict }) => [
      format,
      { loose: loose[at], strict: strict[at] },
    ]);
    return {
      ...summaryOf(tool),
      parameters: tool.advertised.parameters,
      schemas: Object.fromEntries(schemas),
      findings: this.#findings.get(name) ?? [],
      prompts: FAMILIES.map((family) => ({
        family,
        position: tool.definition.prompt?.positions[family] ?? null,
        text: this.#promptText(tool, family),
      })),
    };
  }

  /** Not through `getSchemas`, where asking for strict schemas changes how calls are read. */
  #wire(format: SchemaFormat, strict: boolean): unknown[] {
    const advertised = this.offered.map((tool) => tool.advertised);
    if (format !== 'gemini') return toWireTools(format, advertised, { strict });
    return toWireTools(format, advertised, { strict }).flatMap((all) => all.functionDeclarations);
  }

  /** The text as a run with an empty input would begin. */
  #promptText(tool: BoundTool, family: PromptFamily): string {
    const intermediate = createIntermediate({ input: '' });
    const context = constructPromptContext(intermediate, this.offered, this.#deps, undefined);
    try {
      return Object.values(renderToolPrompts([tool], family, context))
        .map(textOf)
        .join('\n');
    } catch (error) {
      return `(${messageOf(error)})`;
    }
  }
}
