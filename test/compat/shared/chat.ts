// One turn for a chat page, in each protocol, from a web Request to a web Response.
import { Brain, Chain, ChatLLM } from 'toolwright/agent';
import * as ui from 'toolwright/ui';

const post = (body: object) =>
  new Request('http://localhost/chat', {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });

export async function chatTurns() {
  const llm = new ChatLLM({ model: { generate: async () => ({ text: 'Hej, Åse.' }) } });
  const brain = new Brain({ chain: new Chain({ name: 'desk', llm }) });
  const turn = ({ input = '', conversationId }: ui.UiRequest) =>
    brain.stream(input, { conversationId });

  const parts = [{ type: 'text', text: 'Hej.' }];
  const first = await ui.readUiMessageRequest(post({ id: 'c', message: { role: 'user', parts } }));
  const aiSdk = await (await ui.toUiMessageResponse(turn(first))).text();
  const messages = [{ role: 'user', content: parts }];
  const second = await ui.readAgUiRequest(post({ threadId: 'c', runId: 'r', messages }));
  const agUi = await (await ui.toAgUiResponse(turn(second), { run: second.run })).text();
  return { aiSdk, agUi, stored: (await ui.loadUiMessages(brain, 'c')).length };
}
