import * as core from 'toolwright';
import * as agent from 'toolwright/agent';
import scenarios from './fixtures/scenarios.cjs';
import fixtures from './fixtures/version-1.json';
import { approving } from './helpers';

const brief = ({ role, toolCallId, toolCalls }) =>
  `${role} ${toolCallId ?? toolCalls?.map(({ id }) => id) ?? ''}`.trim();

it.each(Object.keys(fixtures))('resumes a version 1 pause as its release did: %s', async (name) => {
  const { checkpoint, resumed } = fixtures[name];
  const [ran, requests] = [[], []];
  const chain = scenarios({ ...core, ...agent }, ran, requests)[name];
  const { output, input } = await chain.resume(checkpoint, approving(checkpoint));
  expect({
    output,
    ran,
    records: input.intermediateTrace.records.map(brief),
    requests: requests.map(
      ({ name, tools, messages }) => `${name} with ${tools}: ${messages.map(brief).join('; ')}`,
    ),
  }).toEqual(resumed);
});
