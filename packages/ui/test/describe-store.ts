import { defineTool, RequireApproval, ToolRegistry } from 'toolwright';
import { Brain, Chain, ChatLLM } from 'toolwright/agent';
import { scriptedModel } from 'toolwright/testing';
import { loadUiMessages } from 'toolwright/ui';
import { open } from '../../stores/test/support/places';

const conversationId = 'chat';

/** Each step has a new store and a new brain, as after a restart or on another server. */
export function describeStore(name, newPlace) {
  it(`${name} shows another server an edit as it runs, a denial, and who decided`, async () => {
    const place = newPlace();
    let meanwhile;
    const load = async () =>
      (await loadUiMessages(brainOf(), conversationId))[1].parts.filter((one) => one.toolCallId);
    const pay = defineTool({
      name: 'pay',
      description: 'Pays.',
      params: { type: 'object', properties: { euros: { type: 'number' } } },
      interceptors: [RequireApproval()],
      run: async ({ euros }) => ((meanwhile = await load()), `Paid ${euros}.`),
    });
    function brainOf(...replies) {
      const llm = new ChatLLM({ model: scriptedModel(replies) });
      const chain = new Chain({ name: 'desk', llm, tools: new ToolRegistry().register(pay) });
      return new Brain({ chain, memory: open(place).memory });
    }

    const toolCalls = ['a', 'b'].map((id) => ({ id, name: 'pay', arguments: { euros: 500 } }));
    await brainOf({ toolCalls }).run('Pay twice.', { conversationId });
    const decisions = {
      a: { approved: true, arguments: { euros: 50 }, by: 'sam' },
      b: { approved: false, message: 'Once will do.', by: 'kim' },
    };
    await brainOf('Done.').resume({ conversationId, decisions });

    expect(meanwhile[0]).toMatchObject({ state: 'input-available', input: { euros: 50 } });
    expect(await load()).toMatchObject([
      { input: { euros: 50 }, output: 'Paid 50.' },
      { state: 'output-denied', approval: { reason: 'Once will do.' } },
    ]);
    const [{ intermediateTrace }] = await open(place).memory.recall(conversationId);
    const results = intermediateTrace.records.filter(({ role }) => role === 'tool');
    expect(results.map((one) => one.additionalKwargs.__decided_by)).toEqual(['sam', 'kim']);
  });
}
