import { defineTool, isRecord, loadTool, Neural, preview } from '../../core/src';

/** A neural whose tools are these functions. Each gets a call's arguments, and nothing else. */
export function fakeNeural(tools: Record<string, (args: never) => unknown> = {}): Neural {
  const neural = new Neural();
  for (const [name, fake] of Object.entries(tools)) {
    if (typeof fake !== 'function') {
      throw new TypeError(`fakeNeural: ${name} must be a function, but is ${preview(fake)}.`);
    }
    const taking = (type: string | string[]) => {
      const run = (args: unknown) => fake(args as never);
      const params: object = { type };
      return loadTool(defineTool({ name, description: `Stands in for ${name}.`, params, run }));
    };
    // A tool's root is an object or a wrapped value, and a fake does not say which it stands for.
    const tool = taking('object');
    const ofValue = taking(['string', 'number', 'boolean', 'array', 'null']);
    const answerObject = tool.answer.bind(tool);
    tool.answer = (args, ...rest) =>
      args === undefined || isRecord(args)
        ? answerObject(args, ...rest)
        : ofValue.answer(args, ...rest);
    tool.connectToNeural(neural);
  }
  return neural;
}
