import {
  attachmentsOf,
  type BoundTool,
  checkTools,
  constructPromptContext,
  type Content,
  type IntermediateResult,
  lazy,
  messageOf,
  type PromptContext,
  type PromptFamily,
  remember,
  renderToolPrompts,
  SCHEMA_FORMATS,
  type SchemaFormat,
  textOf,
  toWireTools,
} from '../../../core/src';
import type { ToolModule } from '../module/load-tools';
import type { Finding, PromptReport, ToolDetail, ToolList } from '../reports';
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
      returns: tool.returnsJsonSchema,
      schemas: Object.fromEntries(schemas),
      findings: this.#findings.get(name) ?? [],
    };
  }

  /** What the tool would add to the next request of this run. */
  prompts(name: string, run: IntermediateResult): PromptReport[] | undefined {
    const tool = this.offered.find((one) => one.name === name);
    const context = constructPromptContext(run, this.offered, this.#deps, undefined);
    return tool && FAMILIES.map((family) => promptOf(tool, family, context));
  }

  /** Not through `getSchemas`, where asking for strict schemas changes how calls are read. */
  #wire(format: SchemaFormat, strict: boolean): unknown[] {
    const advertised = this.offered.map((tool) => tool.advertised);
    if (format !== 'gemini') return toWireTools(format, advertised, { strict });
    return toWireTools(format, advertised, { strict }).flatMap((all) => all.functionDeclarations);
  }
}

function promptOf(tool: BoundTool, family: PromptFamily, context: PromptContext): PromptReport {
  const { name, owner, prompt } = tool;
  const position = prompt?.positions[family] ?? null;
  const report: PromptReport = { family, position, text: '', attachments: [] };
  // A prompt that throws is only logged.
  const error = (_: string, thrown: unknown) => {
    report.error = `It threw, so a request would leave it out: ${messageOf(thrown)}`;
  };
  const writer = { name, owner, prompt, settings: { logger: { warn: error, error } } };
  try {
    const [content = ''] = Object.values<Content>(renderToolPrompts([writer], family, context));
    return { ...report, text: textOf(content), attachments: attachmentsOf(content) };
  } catch (thrown) {
    return { ...report, error: `This would fail the run: ${messageOf(thrown)}` };
  }
}
