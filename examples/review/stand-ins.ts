import type { ModelRequest } from 'toolwright/agent';
import { scriptedModel } from 'toolwright/testing';
import { textOf } from '../shared/narrate';

const calls = (...list: [name: string, args?: object][]) => ({
  toolCalls: list.map(([name, args]) => ({ name, arguments: args })),
});

/** The results of one tool that a request shows, each with its call's arguments. */
function resultsOf(toolName: string, { messages }: ModelRequest) {
  return messages
    .flatMap((message) => (message.role === 'assistant' && message.toolCalls) || [])
    .filter(({ name }) => name === toolName)
    .flatMap(({ id, arguments: args }) => {
      const result = messages.find((one) => one.role === 'tool' && one.toolCallId === id);
      return result ? [{ args: args as { name: string }, text: textOf(result) }] : [];
    });
}

function spanOf(chainName: string, { messages }: ModelRequest): string | undefined {
  const headers = messages.filter(({ role }) => role === 'system').map(textOf);
  return new RegExp(`${chainName} \\(span=(\\w+)`).exec(headers.join())?.[1];
}

/** Take real models' places. They know only what their requests show them. */
export function standIns() {
  const review: [string, object] = ['reviewer', { task: 'Review the files that were read.' }];
  return {
    planner: scriptedModel([
      calls(['reader', { task: 'Read every file in the folder.' }], review),
      calls(review),
      (request) => resultsOf('reviewer', request).at(-1)?.text ?? '',
    ]),
    reader: scriptedModel([
      calls(['list_files']),
      (request) => {
        const names = JSON.parse(resultsOf('list_files', request)[0]?.text ?? '') as string[];
        return calls(...names.map((name): [string, object] => ['read_file', { name }]));
      },
      'I have read every file.',
    ]),
    reviewer: scriptedModel([
      (request) => calls(['expand_context', { span_ids: [spanOf('reader', request)] }]),
      (request) => {
        const notes = resultsOf('read_file', request).map(({ args, text }) => {
          const lines = text.trimEnd().split('\n');
          const todos = lines.filter((line) => line.includes('TODO')).length;
          return `${args.name}: ${lines.length} lines, ${todos} marked TODO`;
        });
        return notes.join('\n') || 'There was nothing to review.';
      },
    ]),
  };
}
