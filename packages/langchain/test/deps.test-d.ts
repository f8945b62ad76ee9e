import { ToolRegistry } from 'toolwright';
import { toLangChain } from 'toolwright/langchain';

const needy = new ToolRegistry<{ user: string }>();

toLangChain(new ToolRegistry());
toLangChain(needy, { deps: { user: 'a' } });
toLangChain(needy, { depsFrom: async ({ context }) => ({ user: String(context) }) });

// @ts-expect-error These tools need deps.
toLangChain(needy, {});
// @ts-expect-error The deps are of the wrong type.
toLangChain(needy, { depsFrom: () => ({ user: 1 }) });

// The type that fits both of LangChain's builds must not collapse to `never`.
toLangChain(new ToolRegistry()).map((tool) => tool.invoke({ name: tool.name }));
