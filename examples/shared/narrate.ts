import type { Message } from 'toolwright';
import type { Model } from 'toolwright/agent';

export function textOf({ content }: Message): string {
  if (typeof content === 'string') return content;
  return content.map((part) => (part.type === 'text' ? part.text : '[image]')).join('\n');
}

/** One line of at most `width` characters, with nothing in it that a terminal would act on. */
export function brief(text: string, width = 150): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return line.length > width ? `${line.slice(0, width)}…` : line;
}

/** Wraps a model so that it prints each request that it is sent. */
export function narrated(model: Model): Model {
  let count = 0;
  return {
    ...model,
    generate(request) {
      const tools = request.tools.map(({ name }) => name).join(', ');
      console.log(`\nRequest ${++count} to the model (tools: ${tools})`);
      for (const message of request.messages) {
        const calls = (message.role === 'assistant' && message.toolCalls) || [];
        const asked = calls.map(({ name, arguments: args }) => {
          return `${name} ${typeof args === 'string' ? args : JSON.stringify(args)}`;
        });
        console.log(`  ${message.role.padEnd(9)} ${brief([textOf(message), ...asked].join(' '))}`);
      }
      return model.generate(request);
    },
  };
}
