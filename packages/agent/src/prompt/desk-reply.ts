import type { ModelReply, ModelToolCall } from '../../../core/src';

const CALL_END = '</desk:call>';

/** Reads the calls out of a desk model's text. A call with no closing tag counts as cut off. */
export function readDeskReply(reply: ModelReply): ModelReply {
  const source = (reply.text ?? '').replace(/^\s*<desk:reply>/, '');
  const toolCalls: ModelToolCall[] = [...(reply.toolCalls ?? [])];
  const prose: string[] = [];
  let { finish } = reply;

  for (let at = 0; ;) {
    const tag = /<\/?desk:/g;
    tag.lastIndex = at;
    const start = tag.exec(source)?.index;
    prose.push(source.slice(at, start));
    // Any other tag means that the model has run on, and is making up what comes next.
    if (start === undefined || !source.startsWith('<desk:call', start)) break;

    const opened = source.indexOf('>', start) + 1 || source.length;
    const name = /\bname\s*=\s*["']?([^"'\s>]*)/.exec(source.slice(start, opened))?.[1] ?? '';
    const end = endOfArguments(source, opened);
    toolCalls.push({ name, arguments: source.slice(opened, end).trim() });
    if (end === undefined) {
      finish = finish === 'refused' ? finish : 'length';
      break;
    }
    at = end + CALL_END.length;
  }
  return { text: prose.join('').trim(), toolCalls, finish, usage: reply.usage };
}

/** The first closing tag outside a JSON string. A string ends with its line, at the latest. */
function endOfArguments(source: string, start: number): number | undefined {
  let isInString = false;
  for (let at = start; at < source.length; at++) {
    const character = source[at];
    if (isInString && character === '\\') at++;
    else if (character === '"') isInString = !isInString;
    else if (character === '\n') isInString = false;
    else if (!isInString && source.startsWith(CALL_END, at)) return at;
  }
  return undefined;
}
