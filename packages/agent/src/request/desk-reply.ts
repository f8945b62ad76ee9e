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
    const name = /\bname\s*=\s*["']?([^"'\s/>]*)/.exec(source.slice(start, opened))?.[1] ?? '';
    const isEmpty = source.endsWith('/>', opened);
    const end = isEmpty ? opened : endOfArguments(source, opened);
    // With unbalanced quotes, nothing after the first closing tag can be told from a string.
    const fallback = source.indexOf(CALL_END, opened);
    toolCalls.push({
      name,
      arguments: source.slice(opened, end ?? Math.max(fallback, opened)).trim(),
    });
    if (end === undefined) {
      if (fallback < 0 && finish !== 'refused') finish = 'length';
      break;
    }
    at = isEmpty ? end : end + CALL_END.length;
  }
  return {
    text: prose.join('').trim(),
    toolCalls,
    finish,
    usage: reply.usage,
    sources: reply.sources,
    provider: reply.provider,
    modelId: reply.modelId,
  };
}

/** The first closing tag outside a string, in either kind of quotes. */
function endOfArguments(source: string, start: number): number | undefined {
  let quote: string | undefined;
  for (let at = start; at < source.length; at++) {
    const character = source[at];
    if (quote === undefined) {
      if (source.startsWith(CALL_END, at)) return at;
      if (character === '"' || character === "'") quote = character;
    } else if (character === '\\') at++;
    else if (character === quote) quote = undefined;
  }
  return undefined;
}
