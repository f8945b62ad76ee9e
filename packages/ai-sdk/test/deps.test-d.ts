import { ToolRegistry } from 'toolwright';
import { toAiSdk } from 'toolwright/ai-sdk';

const needy = new ToolRegistry<{ user: string }>();

toAiSdk(new ToolRegistry());
toAiSdk(needy.select('public'), { deps: { user: 'a' }, progress: true });

// @ts-expect-error These tools need deps.
toAiSdk(needy);
// @ts-expect-error The deps are of the wrong type.
toAiSdk(needy, { deps: { user: 1 } });
