import { type ObjectSchema, pointerTo } from '../schema/json-schema';
import { preview } from '../support/text';
import type { ToolSchema } from '../types/model';
import { flattenRoot, REFUSED_AT_ROOT } from '../wire/flatten-root';
import { requireFormat, SCHEMA_FORMATS } from '../wire/formats';
import { forGrammar } from '../wire/grammar';
import { mcpHeaderFaults } from '../wire/mcp';
import { ANTHROPIC_FIELD, escapeField, wireName } from '../wire/names';
import { loosenLoops } from '../wire/reference-loops';
import type { SchemaFormat } from '../wire/shapes';
import { planStrict, type StrictPlan } from '../wire/strict/plan';
import type { BoundTool } from './bound-tool';
import type { ToolView } from './view';

/** The kinds of finding that `checkTools` reports. */
export type FindingCode =
  | 'too_many_tools'
  | 'field_refused'
  | 'header_refused'
  | 'field_renamed'
  | 'tool_renamed'
  | 'root_flattened'
  | 'loop_loosened'
  | 'not_in_grammar'
  | 'not_strict'
  | 'not_enforced'
  | 'strict_limit'
  | 'field_untyped'
  | 'transform_input_unknown'
  | 'field_undocumented'
  | 'left_to_far_side'
  | 'result_unchecked'
  | 'result_without_data'
  | 'external_denied';

/** One thing that a provider would refuse or lose, with its fix. */
export interface ToolFinding {
  /** Absent when the finding is about the whole request. */
  toolName?: string;
  format: SchemaFormat;
  /** An error is refused by the provider. After a warning the request works, with a loss. */
  severity: 'error' | 'warning';
  code: FindingCode;
  /** A JSON Pointer into the tool's advertised schema, or into `returns`; empty for the whole. */
  path: string;
  message: string;
  fix: string;
}

/** The verdict of `checkTools`. */
export interface ToolCheck {
  /** Whether no finding is an error. */
  ok: boolean;
  findings: ToolFinding[];
}

/** Which providers' rules `checkTools` applies. */
export interface CheckToolsOptions {
  /** All five by default. */
  formats?: readonly SchemaFormat[];
  /** Whether to report on strict mode too. True by default. */
  strict?: boolean;
  /** Also reports, under `openai-chat`, the constraints that this server cannot compile. */
  server?: 'llama.cpp';
}

type Note = Pick<ToolFinding, 'code' | 'path' | 'message' | 'fix'>;

const ERRORS: FindingCode[] = ['too_many_tools', 'field_refused', 'header_refused'];
const MOST_TOOLS: Partial<Record<SchemaFormat, number>> = { 'openai-chat': 128, gemini: 512 };

/** Says, offline, what each provider would refuse or lose of these tools, and how to fix it. */
export function checkTools(registry: ToolView<never>, options: CheckToolsOptions = {}): ToolCheck {
  const { formats = SCHEMA_FORMATS, strict = true, server } = options;
  if (server !== undefined && server !== 'llama.cpp') {
    throw new TypeError(`checkTools: server must be "llama.cpp", but got ${preview(server)}.`);
  }
  if (!Array.isArray(registry?.offered)) {
    throw new TypeError(`checkTools takes a ToolRegistry or a view, but got ${preview(registry)}.`);
  }
  const tools = registry.offered.map((tool) => tool.advertised);
  const doubts = registry.offered.map(({ definition: { params, returns } }) => [
    ...(params.doubts ?? []),
    ...(returns?.doubts ?? []),
  ]);
  const served = registry.offered.map((tool) => [...mcpNotes(tool)]);
  const findings = formats.flatMap((format) => {
    requireFormat(format);
    const plans = (strict && planStrict(format, tools)) || [];
    const finding = (note: Note): ToolFinding => ({
      format,
      severity: ERRORS.includes(note.code) ? 'error' : 'warning',
      ...note,
    });
    const perTool = tools.flatMap((tool, index) =>
      [
        ...(doubts[index] ?? []),
        ...toolNotes(format, tool),
        ...(server && format === 'openai-chat' ? grammarNotes(tool) : []),
        ...((format === 'mcp' && served[index]) || []),
        ...strictNotes(plans[index]),
      ].map((note) => ({
        toolName: tool.name,
        ...finding(note),
      })),
    );
    return [...Array.from(requestNotes(format, tools, plans), finding), ...perTool];
  });
  return { ok: findings.every(({ severity }) => severity !== 'error'), findings };
}

function* requestNotes(
  format: SchemaFormat,
  tools: ToolSchema[],
  plans: StrictPlan[],
): Generator<Note> {
  const most = MOST_TOOLS[format] ?? Infinity;
  if (tools.length > most) {
    yield {
      code: 'too_many_tools',
      path: '',
      message: `The request would hold ${tools.length} tools, and the provider takes ${most}.`,
      fix: 'Offer fewer at a time, with registry.select() or registry.search().',
    };
  }
  for (const limit of new Set(plans.flatMap((plan) => plan.crowdedOutBy ?? []))) {
    const names = tools.filter((_, i) => plans[i]?.crowdedOutBy === limit).map(({ name }) => name);
    yield {
      code: 'strict_limit',
      path: '',
      message: `A strict request takes ${limit} in all, so these go non-strict: ${names.join(', ')}.`,
      fix: 'Register first the tools that most need strict mode, or offer fewer at a time.',
    };
  }
}

function* toolNotes(format: SchemaFormat, { name, parameters }: ToolSchema): Generator<Note> {
  if (wireName(name, format) !== name) {
    yield {
      code: 'tool_renamed',
      path: '',
      message: `The name would be refused, so the model sees "${wireName(name, format)}".`,
      fix: 'Use up to 64 letters, digits, "_" and "-", if your prompts mention the tool by name.',
    };
  }
  for (const keyword of format === 'mcp' ? [] : REFUSED_AT_ROOT) {
    if (!(keyword in parameters) || keyword === 'allOf') continue;
    yield {
      code: 'root_flattened',
      path: `/${keyword}`,
      message: `A root cannot hold ${keyword}, so the model sees only the fields, as one object.`,
      fix: 'Move it inside a field, or state the rule in the description.',
    };
  }
  if (format === 'anthropic') yield* fieldNotes(parameters);
  for (const { path, problem } of format === 'mcp' ? mcpHeaderFaults(parameters) : []) {
    yield {
      code: 'header_refused',
      path,
      message: `Its ${problem}, so a 2026 client over HTTP leaves the tool out.`,
      fix: 'Give each such header a name of its own, on a string, integer or boolean field.',
    };
  }
  for (const path of format === 'gemini' ? loosenLoops(parameters).paths : []) {
    yield {
      code: 'loop_loosened',
      path,
      message:
        'Gemini refuses a reference loop that cannot be left here, so it sees a looser rule.',
      fix: 'None is needed, as calls are still validated. Recur through an optional field or an array.',
    };
  }
}

function* grammarNotes({ parameters }: ToolSchema): Generator<Note> {
  for (const { path, keywords } of forGrammar(parameters).moved) {
    yield {
      code: 'not_in_grammar',
      path,
      message: `llama.cpp may refuse this ${keywords.join(', ')}, so openaiChat says it in the description.`,
      fix: 'None is needed, as calls are still validated. A pattern such as ^[a-z0-9]+$ is enforced.',
    };
  }
}

function* mcpNotes({ external, definition }: BoundTool): Generator<Note> {
  if (external) {
    yield {
      code: 'external_denied',
      path: '',
      message: 'An MCP server cannot pause for an answer, so each call of this tool is denied.',
      fix: 'Leave it out of what is served, with registry.select().',
    };
  }
  if (definition.returns && definition.formatOutput) {
    yield {
      code: 'result_without_data',
      path: '',
      message: 'A result that formatOutput words has no data, unless the words are its JSON.',
      fix: 'Return toolReturn({ origin, resultForLlm }) instead, which gives both.',
    };
  }
}

function* fieldNotes(parameters: ObjectSchema): Generator<Note> {
  for (const field of Object.keys(flattenRoot(parameters).properties ?? {})) {
    const [escaped, path] = [escapeField(field), `/properties${pointerTo(field)}`];
    const fix = 'Name the field with 1 to 64 letters, digits, "_", "." and "-".';
    if (!ANTHROPIC_FIELD.test(escaped)) {
      const message = `The field's name has ${escaped.length} characters as sent, and is refused.`;
      yield { code: 'field_refused', path, message, fix };
    } else if (escaped !== field) {
      const message = `The model sees "${escaped}". anthropicMessages and parseToolCalls undo this.`;
      yield { code: 'field_renamed', path, message, fix };
    }
  }
}

function* strictNotes(plan: StrictPlan | undefined): Generator<Note> {
  for (const { path, reason, fix } of plan?.obstacles ?? []) {
    const message = `The tool goes non-strict because of ${path || 'its root'}: ${reason}.`;
    yield { code: 'not_strict', path, message, fix };
  }
  for (const { path, keywords } of plan?.unenforced ?? []) {
    yield {
      code: 'not_enforced',
      path,
      message: `Strict mode does not enforce ${keywords.join(', ')}; the description says it instead.`,
      fix: 'None is needed, as calls are still validated. An enum would be enforced.',
    };
  }
}
