import {
  type BoundTool,
  defineTool,
  isWrapped,
  type Rehearsed,
  rehearseArguments,
  snapshot,
  ToolDefinitionError,
  ToolRegistry,
  toolReturn,
  type ToolView,
} from '../../../core/src';

export const FINAL_ANSWER = 'final_answer';

/** The tool through which a chain with `output` is answered. Its `origin` is the validated answer. */
export function finalAnswerFor(chainName: string, output: object): ToolView {
  try {
    return new ToolRegistry().register(
      defineTool({
        name: FINAL_ANSWER,
        description: 'Gives your answer, and ends your work. Call it alone, when all else is done.',
        params: output as Record<string, unknown>,
        // A hook gets the value whole, where `run` would get a tuple's items one by one.
        interceptors: [
          {
            intercept: (call) => toolReturn({ origin: call.arguments, resultForLlm: 'Received.' }),
          },
        ],
        run() {},
      }),
    );
  } catch (error) {
    if (!(error instanceof ToolDefinitionError)) throw error;
    const problem = error.message.replace(/^[^:]*: (params )?/, (_, params) =>
      params ? 'output ' : 'in output, ',
    );
    throw new ToolDefinitionError(error.code, `${chainName}: ${problem}`, { cause: error });
  }
}

/** Throws if one of these tools would stand in the way of the chain's own `final_answer`. */
export function checkNoFinalAnswer(chainName: string, tools: ToolView<never> | undefined): void {
  const tool = tools?.get(FINAL_ANSWER) as BoundTool | undefined;
  if (tool === undefined) return;
  throw new ToolDefinitionError(
    'duplicate_name',
    `${chainName}: a chain with output has a ${FINAL_ANSWER} tool of its own, and ` +
      `${tool.owner} has the same name. Rename that one, or leave output out.`,
  );
}

/** Reads an answer that did not come as a call, from its JSON text. */
export async function readAnswer(
  tool: BoundTool,
  text: string,
): Promise<Rehearsed<{ value: unknown }>> {
  const wrapped = isWrapped(tool.definition.params)
    ? await rehearseArguments(tool, `{"input":${text}}`)
    : undefined;
  if (wrapped && wrapped.problem === undefined) return wrapped;
  const read = await rehearseArguments(tool, text);
  // A call may leave all of its arguments out, but silence is no answer.
  const isEmpty =
    read.problem === undefined && read.repairs.some((one) => one.kind === 'empty_text');
  return isEmpty ? { problem: 'it is empty' } : read;
}

export const jsonTextOf = (value: unknown): string => JSON.stringify(snapshot(value) ?? null);
