import type {
  FunctionCallingConfig,
  FunctionCallingConfigMode as Mode,
  GenerateContentConfig,
} from '@google/genai' with { 'resolution-mode': 'import' };
import type { ToolChoice } from '../../../core/src';
import { askInstead, isForced } from '../shared/choice';
import { GEMINI } from '../shared/formats';

type ToolSettings = Pick<GenerateContentConfig, 'tools' | 'toolConfig'>;

export type WireTools = ReturnType<typeof GEMINI.writeTools>;

interface Step {
  tools: WireTools;
  choice: ToolChoice | undefined;
  canForce: boolean;
  /** Whether Google's own tools work beside ours only if their calls are shown. */
  showsServerCalls: boolean;
}

const BUILT_IN = ['googleSearch', 'googleMaps', 'urlContext', 'fileSearch', 'codeExecution'];

/** A request's tools and their settings, and a note for the model if it cannot be forced. */
export function writeTools(step: Step, own: ToolSettings): ToolSettings & { note?: string } {
  const { choice, canForce } = step;
  const all = step.tools.flatMap(({ functionDeclarations }) => functionDeclarations);
  const theirs = own.tools ?? [];
  if (all.length === 0) {
    const toolConfig = theirs.length > 0 ? own.toolConfig : undefined;
    return { tools: theirs.length > 0 ? theirs : undefined, toolConfig };
  }

  const asked = isForced(choice) && !canForce ? askInstead(GEMINI, all, choice) : undefined;
  const hasBuiltIn = theirs.some((tool) => BUILT_IN.some((name) => name in tool));
  const toolConfig = {
    ...(step.showsServerCalls && hasBuiltIn && { includeServerSideToolInvocations: true }),
    ...own.toolConfig,
  };
  if (choice) {
    toolConfig.functionCallingConfig = calling(
      asked ? 'auto' : choice,
      own.toolConfig?.functionCallingConfig,
    );
  }
  return {
    tools: [{ functionDeclarations: asked?.tools ?? all }, ...theirs],
    toolConfig: Object.values(toolConfig).some(Boolean) ? toolConfig : undefined,
    note: asked?.note,
  };
}

function calling(
  choice: ToolChoice,
  own: FunctionCallingConfig = {},
): FunctionCallingConfig | undefined {
  const { mode, allowedFunctionNames, ...rest } = own;
  if (choice === 'none') return { ...rest, mode: 'NONE' as Mode };
  if (choice === 'required') return { ...rest, mode: 'ANY' as Mode };
  if (choice !== 'auto') {
    return { ...rest, mode: 'ANY' as Mode, allowedFunctionNames: [GEMINI.writeName(choice.name)] };
  }
  // AUTO is never named: it is refused beside the server's calls, whose default is VALIDATED.
  const free = { ...rest, ...(mode === ('VALIDATED' as Mode) && { mode }) };
  return Object.keys(free).length > 0 ? free : undefined;
}
