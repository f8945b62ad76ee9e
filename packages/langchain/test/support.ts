import { isAtLeast } from '../../../test/support/versions';

export const IS_VERSION_1 = isAtLeast('@langchain/core', '1');

/**
 * A model that makes `calls`, and then answers. LangChain's own fake of this kind came late.
 * The classes are passed in, as a test may have the CommonJS build or the ES module one.
 */
export function scriptedChat({ BaseChatModel, AIMessage }, calls) {
  const requests = [];
  class Scripted extends BaseChatModel {
    _llmType() {
      return 'scripted';
    }
    bindTools() {
      return this;
    }
    async _generate(messages) {
      const isFirst = requests.push(messages) === 1;
      const tool_calls = calls.map((call) => ({ ...call, type: 'tool_call' }));
      const message = new AIMessage(isFirst ? { content: '', tool_calls } : 'Done.');
      return { generations: [{ text: message.content, message }] };
    }
  }
  return { model: new Scripted({}), requests };
}
