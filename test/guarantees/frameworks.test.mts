import { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { AIMessage } from '@langchain/core/messages';
import { Command, interrupt, MemorySaver } from '@langchain/langgraph';
import { generateText, stepCountIs } from 'ai';
import { createAgent } from 'langchain';
import { toAiSdk } from 'toolwright/ai-sdk';
import { toLangChain } from 'toolwright/langchain';
import { ToolwrightModule } from 'toolwright/nest';
import { finish, mockModel, usage } from '../../packages/ai-sdk/test/mock-model';
import { scriptedChat } from '../../packages/langchain/test/support';
import { start } from '../../packages/nest/test/support';
import { beforeAccessEnds, dump, overRegistry, OWN_DENIAL } from './adapters';
import { describeDoor } from './contract';
import { clerk, registryOf, SETTINGS, toolsOf, watch } from './world';

const listOfLangChain = (record) => () =>
  toLangChain(registryOf(record), { deps: clerk() }).map(({ name }) => name);
const langChainTools = (record, approve) =>
  beforeAccessEnds(registryOf(record), (all, deps) => toLangChain(all, { deps, approve }));

describeDoor('LangGraph', {
  open: (record) => ({
    list: listOfLangChain(record),
    async call(name, args, decide) {
      const { model } = scriptedChat({ BaseChatModel, AIMessage }, [{ id: 'c1', name, args }]);
      const checkpointer = new MemorySaver();
      // Built again for the resume, as in another process.
      const agent = () =>
        createAgent({ model, checkpointer, tools: langChainTools(record, (c) => interrupt(c)) });
      const events = [];
      const callbacks = [{ awaitHandlers: true, handleToolEvent: (event) => events.push(event) }];
      const thread = { configurable: { thread_id: 'till' }, callbacks };
      let state = await agent().invoke({ messages: 'Go.' }, thread);
      for (const { value } of state.__interrupt__ ?? []) {
        const resume = decide(value.arguments) || 'no';
        state = await agent().invoke(new Command({ resume }), thread);
      }
      return dump([state, events]);
    },
  }),
});

describeDoor('LangChain', {
  open: (record) => ({
    list: listOfLangChain(record),
    async call(name, args, decide) {
      const tools = langChainTools(record, (call) => decide(call.arguments));
      const answer = tools.find((tool) => tool.name === name).invoke(args);
      return dump(await answer.catch((error) => error));
    },
  }),
});

const reply = (part, reason) => ({
  content: [part],
  finishReason: finish(reason),
  usage,
  warnings: [],
});

describe.each([false, true])('with progress %s', (progress) => {
  describeDoor('the AI SDK', {
    showsOnlyInput: 'it asks before the registry sees the call',
    missesDenial: 'it answers the model itself',
    open: (record) => ({
      list: () => Object.keys(toAiSdk(registryOf(record), { deps: clerk() })),
      async call(toolName, args, decide) {
        const tools = beforeAccessEnds(registryOf(record), (all, deps) =>
          toAiSdk(all, { deps, progress, trustApprovals: true }),
        );
        const call = { type: 'tool-call', toolCallId: 'c1', toolName, input: JSON.stringify(args) };
        const model = mockModel([
          reply(call, 'tool-calls'),
          reply({ type: 'text', text: 'Bye.' }, 'stop'),
        ]);
        const toolApproval = { pay: 'user-approval', pay_fee: 'user-approval' };
        const messages = [{ role: 'user', content: 'Go.' }];
        const run = () =>
          generateText({ model, tools, messages, toolApproval, stopWhen: stepCountIs(3) });
        let result = await run();
        const asked = result.content.find(({ approvalId }) => approvalId);
        if (asked) {
          const { approvalId, toolCall } = asked;
          const answer = {
            type: 'tool-approval-response',
            approvalId,
            approved: decide(toolCall.input),
          };
          messages.push(...result.response.messages, { role: 'tool', content: [answer] });
          result = await run();
        }
        return dump([result.steps.map(({ content }) => content), model.requests.at(-1).prompt]);
      },
    }),
  });
});

describeDoor('Nest', {
  missesDenial: OWN_DENIAL,
  async open(record) {
    const providers = toolsOf(record).map((tool) => ({ provide: tool.name, useValue: tool }));
    const { registry } = await start(
      ToolwrightModule.forRoot(SETTINGS),
      ToolwrightModule.forFeature(providers),
    );
    return overRegistry(watch(registry.disable('retired'), record));
  },
});
