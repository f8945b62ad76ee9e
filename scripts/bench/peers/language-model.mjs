/** An in-process model for the AI SDK and Mastra. Unlike their mocks, it records nothing. */
export function languageModel(nextCall) {
  return {
    specificationVersion: 'v3',
    provider: 'bench',
    modelId: 'bench',
    supportedUrls: {},
    async doGenerate({ prompt }) {
      const call = nextCall(prompt.at(-1));
      return {
        content: [
          call
            ? { type: 'tool-call', toolCallId: call.id, toolName: call.name, input: call.text }
            : { type: 'text', text: 'done' },
        ],
        finishReason: { unified: call ? 'tool-calls' : 'stop' },
        usage: { inputTokens: { total: 0 }, outputTokens: { total: 0 } },
        warnings: [],
      };
    },
  };
}
