import type { ModelRequest } from 'toolwright/agent';
import { scriptedModel } from 'toolwright/testing';
import { brief, textOf } from '../shared/narrate';

function lastResult({ messages }: ModelRequest): string {
  const result = messages.findLast(({ role }) => role === 'tool');
  return result ? textOf(result) : '';
}

/** Takes a real model's place: it searches, reads the best match and quotes it. */
export function standIn(question: string) {
  let source: string | undefined;
  const call = (name: string, args: object) => ({ toolCalls: [{ name, arguments: args }] });
  return scriptedModel([
    call('search_handbook', { query: question, toolcall_reason: 'Find where this is covered.' }),
    (request) => {
      source = (JSON.parse(lastResult(request)) as { id: string }[])[0]?.id;
      if (source === undefined) return 'The handbook has nothing on that.';
      return call('read_section', { id: source, toolcall_reason: 'It is the best match.' });
    },
    (request) => `From ${source}: "${brief(lastResult(request), 400)}"`,
  ]);
}
