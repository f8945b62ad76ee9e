import { Brain, Chain, ChatLLM } from 'toolwright/agent';
import { scriptedModel } from 'toolwright/testing';
import { AG_UI, AI_SDK, useServer } from '../../packages/ui/test/pages.mts';
import { dump } from './adapters';
import { describeDoor } from './contract';
import { clerk, registryOf } from './world';

const openPage = useServer();

function doorOf(protocol) {
  async function turn(record, toolCalls, decide, more = {}) {
    const model = scriptedModel([...(toolCalls ? [{ toolCalls }] : []), 'That is all.']);
    const chain = new Chain({
      name: 'till',
      llm: new ChatLLM({ model }),
      tools: registryOf(record),
    });
    const open = (brain) =>
      openPage(protocol, brain, { deps: clerk(), reading: { allowEdits: true } });
    const brain = new Brain({ chain });
    const page = await open(brain);
    await page.say('Go.');
    const held = page.view().calls.find(({ state }) => state === 'asks approval');
    if (held) await page.decide({ approved: decide(held.input), edit: more.arguments });
    if (more.result) await page.answer(more);
    expect(page.view().texts).toEqual(['That is all.']);
    return { requests: model.requests, live: page.wire(), reloaded: (await open(brain)).wire() };
  }
  return {
    takesDecisions: true,
    open: (record) => ({
      list: async () => (await turn(record)).requests[0].tools.map(({ name }) => name),
      call: async (name, args, decide, more) =>
        dump(await turn(record, [{ name, arguments: args }], decide, more)),
    }),
  };
}

describeDoor('a useChat page', doorOf(AI_SDK));
describeDoor('an AG-UI page', doorOf(AG_UI));
