/** Whether the server turned the request down unread, in words that match. */
export function isRefusal(error: unknown, words: RegExp): boolean {
  const { status, message } = Object(error) as Record<string, unknown>;
  return (status === 400 || status === 404) && words.test(String(message));
}
