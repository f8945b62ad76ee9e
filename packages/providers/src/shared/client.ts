/**
 * A method of a vendor's client. Clients are typed by shape, because each vendor declares its
 * class twice, for `import` and for `require`, and the two are not assignable to each other.
 */
export type ClientMethod = (body: never, options: never) => unknown;

export interface Endpoint {
  create: ClientMethod;
}

export async function send<Reply>(
  endpoint: Endpoint,
  body: object,
  signal: AbortSignal,
): Promise<Reply> {
  return (await endpoint.create(body as never, { signal } as never)) as Reply;
}
