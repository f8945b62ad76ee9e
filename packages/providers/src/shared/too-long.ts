/** No vendor but OpenAI has a code for it, so it is known by its words. */
const TOO_LONG = new RegExp(
  [
    'context_length_exceeded|request_too_large|exceed_context_size',
    '(prompt|input)( is)? too long',
    'maximum (context|prompt|model) length',
    'exceed\\w* .{0,40}(context (window|size|length|limit)|model token limit)',
    '(greater|longer) than .{0,30}context length',
    'input token count .{0,40}(exceeds|but)',
    'payload size exceeds',
    'reduce the length of the (messages|prompt)',
  ].join('|'),
  'i',
);

const ADVICE =
  'The request is too long for this model. Set maxContextChars on the ChatLLM or DeskLLM, or lower it.';

/** Adds the remedy to a refusal for length. The error stays the vendor's, with its class and status. */
export function adviseIfTooLong(error: unknown): void {
  const { message, status, code } = Object(error) as Record<string, unknown>;
  if (typeof message !== 'string' || message.includes(ADVICE) || status === 429) return;
  if (status !== 413 && !TOO_LONG.test(`${String(code)} ${message}`)) return;
  Reflect.set(error as object, 'message', `${message}\n${ADVICE}`);
}
