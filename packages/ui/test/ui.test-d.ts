import type { Interrupt } from '@ag-ui/client';
import type { Brain } from 'toolwright/agent';
import {
  loadAgUiThread,
  readAgUiRequest,
  readUiMessageRequest,
  toAgUiResponse,
  toUiMessageResponse,
} from 'toolwright/ui';

declare const brain: Brain<{ id: string }>;
declare const request: Request;
const turn = { conversationId: 'c', deps: { id: 'ada' } };

export async function route(): Promise<Response> {
  const { input, decisions } = await readUiMessageRequest(request, { by: 'ada' });
  // @ts-expect-error A request may hold decisions instead.
  brain.stream(input, turn);
  return toUiMessageResponse(
    decisions ? brain.resumeStream({ ...turn, decisions }) : brain.stream(input, turn),
    { onError: (error) => console.error(error) },
  );
}

export async function agUi(): Promise<Interrupt[]> {
  const { run } = await readAgUiRequest(request);
  await toAgUiResponse(brain.stream('Hi.', turn), { run, onError: () => 'Sorry.' });
  return (await loadAgUiThread(brain, 'c')).interrupts;
}
