import { userMessage } from 'toolwright';
import { scriptedModel } from 'toolwright/testing';

const request = (text, more) => ({ messages: [userMessage(text)], tools: [], ...more });

it('plays texts, replies, functions and errors in order', async () => {
  const calling = { toolCalls: [{ name: 'add', arguments: '{}' }] };
  const model = scriptedModel([
    'Hi',
    calling,
    async ({ messages }) => messages[0].content,
    new Error('429'),
  ]);
  const onText = jest.fn();
  expect(await model.generate(request('a', { onText }))).toEqual({ text: 'Hi' });
  expect(await model.generate(request('b', { onText }))).toEqual(calling);
  expect(await model.generate(request('c'))).toEqual({ text: 'c' });
  await expect(model.generate(request('d'))).rejects.toThrow('429');
  expect(onText.mock.calls).toEqual([['Hi']]);
});

it('records each request as it was at that moment', async () => {
  const [model, sent] = [scriptedModel(['Hi']), request('before')];
  await model.generate(sent);
  sent.messages[0].content = 'after';
  sent.messages.push(userMessage('more'));
  expect(model.requests).toMatchObject([{ messages: [{ content: 'before' }] }]);
});

it('explains itself when its script runs out', async () => {
  const model = scriptedModel(['Hi']);
  await model.generate(request('a'));
  await expect(model.generate(request('And then?'))).rejects.toThrow(
    /script has 1, and this is request 2.*user message: "And then\?".*Add a reply/,
  );
});
