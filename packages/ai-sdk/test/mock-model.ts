import { isAtLeast, versionOf } from '../../../test/support/versions';

const HAS_NESTED_COUNTS = isAtLeast('ai', '6');

const count = HAS_NESTED_COUNTS ? { total: 1 } : 1;
export const usage = { inputTokens: count, outputTokens: count };
export const finish = (reason) => (HAS_NESTED_COUNTS ? { unified: reason } : reason);

/** A model for the installed AI SDK, whose own mocks differ from version to version. */
export function mockModel(replies, stream) {
  const requests = [];
  return {
    specificationVersion: `v${parseInt(versionOf('ai')) - 3}`,
    provider: 'mock',
    modelId: 'mock',
    supportedUrls: {},
    requests,
    doGenerate: async (request) => replies[requests.push(request) - 1],
    doStream: async () => ({ stream }),
  };
}
