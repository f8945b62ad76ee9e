/** What is used of Node's `ServerResponse`, which Express's response extends. */
export interface NodeResponse {
  statusCode: number;
  destroyed: boolean;
  writableEnded: boolean;
  setHeader(name: string, value: string): unknown;
  appendHeader(name: string, value: string): unknown;
  write(chunk: Uint8Array): boolean;
  end(): unknown;
  destroy(): unknown;
  on(event: 'close' | 'drain', listener: () => void): unknown;
}

/** Sends the body as fast as the client reads it, and cancels it if the client has `left`. */
export async function sendWebResponse(response: Response, res: NodeResponse, left: AbortSignal) {
  if (left.aborted) return response.body?.cancel();
  res.statusCode = response.status;
  response.headers.forEach((value, name) => {
    if (name === 'set-cookie') res.appendHeader(name, value);
    else res.setHeader(name, value);
  });
  if (!response.body) return void res.end();

  let goOn: (() => void) | undefined;
  res.on('drain', () => goOn?.());
  res.on('close', () => goOn?.());
  const sink = new WritableStream<Uint8Array>({
    async write(bytes) {
      if (!res.write(bytes) && !left.aborted) await new Promise<void>((done) => (goOn = done));
    },
  });
  try {
    await response.body.pipeTo(sink, { signal: left });
    res.end();
  } catch (error) {
    if (left.aborted) return;
    // To end it would pass half a body off as the whole.
    res.destroy();
    throw error;
  }
}
