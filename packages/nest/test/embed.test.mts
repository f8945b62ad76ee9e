import { Injectable } from '@nestjs/common';
import { Tool } from 'toolwright';
import { ToolwrightModule } from 'toolwright/nest';
import { start } from './support';

@Injectable()
@Tool({ description: 'Gives money back.' })
class Refund {
  run() {}
}

const providers = [Refund];
const embed = async (texts) => texts.map((text) => [+/cash|money/.test(text)]);

it.each([
  ['forRoot', { providers, embed }],
  ['forRootAsync', { providers, useFactory: () => ({ embed }) }],
])('%s passes embed to the registry', async (method, options) => {
  const { registry } = await start(ToolwrightModule[method](options));
  expect(await registry.find('cash')).toEqual([registry.get('refund')]);
});
