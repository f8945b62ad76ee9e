import { SUPPORTED } from '../shared/options';

/**
 * Before 1.6, the client drops a tool's `parametersJsonSchema` without a word. No method tells such
 * a client apart, but it knows its version for a header, even in a bundle.
 */
export function refuseOldClient(client: object): void {
  const headers: unknown = Object(client).apiClient?.getDefaultHeaders?.();
  const label = String(Object(headers)['x-goog-api-client']);
  const [, version, major, minor] = /google-genai-sdk\/((\d+)\.(\d+)\S*)/.exec(label) ?? [];
  if (major === '0' || (major === '1' && Number(minor) < 6)) {
    throw new TypeError(
      `geminiModel supports ${SUPPORTED.geminiModel}, but the client is of ${version}, which ` +
        `would not send the tools' parameters. Upgrade it.`,
    );
  }
}
