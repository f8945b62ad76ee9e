import { messageOf } from '../../../core/src';
import type { ToolModule } from '../module/load-tools';
import type { Store } from '../trace/store';
import { type Fault, Judge } from './judge';
import type { ReplayReport } from './report';
import { type StoredCall, storedCalls } from './stored-calls';
import { Tally } from './tally';

interface Settings {
  since: number;
  ignore: readonly string[];
  maxListed: number;
  onProgress(done: number, total: number): void;
}

const READS_AT_ONCE = 8;

const DAMAGED: Fault = {
  code: 'invalid_checkpoint',
  message: "The stored pause's list of calls is damaged.",
};

/** Checks every conversation, newest first, and holds only a few at a time. */
export async function replayStore(
  module: ToolModule,
  store: Store,
  { since, ignore, maxListed, onProgress }: Settings,
): Promise<ReplayReport> {
  const judge = new Judge(module);
  const [calls, pending] = [new Tally(maxListed), new Tally(maxListed)];
  const unreadable: ReplayReport['unreadable'] = [];
  const ignored = new Set(ignore.map((name) => judge.nameOf(name)));
  let skipped = 0;

  async function check(conversationId: string, { messages, pause, hasDamagedPause }: Recalled) {
    const stored = [...storedCalls(messages)];
    for (const call of stored) {
      if (call.at < since || ((pause || hasDamagedPause) && call.isWaiting)) continue;
      const name = judge.nameOf(call.name);
      if (!call.wasValid || ignored.has(name) || (call.mayBeBuiltIn && !judge.has(name))) skipped++;
      else
        calls.add(
          name,
          { conversationId, callId: call.id },
          await judge.call(call, conversationId),
        );
    }
    for (const { name, id: callId } of hasDamagedPause ? waitingAmong(stored) : []) {
      const toolName = judge.nameOf(name);
      if (!ignored.has(toolName)) pending.add(toolName, { conversationId, callId }, [DAMAGED]);
    }
    if (!pause) return;
    for (const call of pause.pending.filter(({ toolName }) => !ignored.has(toolName))) {
      const faults = await judge.pending(call, pause, conversationId);
      pending.add(call.toolName, { conversationId, callId: call.callId }, faults);
    }
  }

  const ids = await store.ids();
  for (let done = 0; done < ids.length; done += READS_AT_ONCE) {
    onProgress(done, ids.length);
    const reads = ids.slice(done, done + READS_AT_ONCE).map((id) => read(store, id));
    for (const { id, recalled, message } of await Promise.all(reads)) {
      if (recalled) await check(id, recalled);
      else unreadable.push({ conversationId: id, message });
    }
  }
  const sections = { calls: { skipped, ...calls.section }, pending: pending.section };
  const ok = sections.calls.broken + sections.pending.broken + unreadable.length === 0;
  return { ok, conversations: ids.length, ...sections, unreadable };
}

/** The calls of a damaged pause, as its trace names them. A pause with no trace still counts. */
function waitingAmong(stored: StoredCall[]): Pick<StoredCall, 'name' | 'id'>[] {
  const waiting = stored.filter(({ isWaiting, mayBeBuiltIn }) => isWaiting && !mayBeBuiltIn);
  return waiting.length > 0 ? waiting : [{ name: '(unknown)', id: '(unknown)' }];
}

type Recalled = Awaited<ReturnType<Store['recallWithPause']>>;

/** One bad conversation must not hide the others, but a store that is gone ends the command. */
async function read(store: Store, id: string) {
  try {
    return { id, recalled: await store.recallWithPause(id) };
  } catch (error) {
    const { cause } = error as Error;
    if (Object(cause).name !== 'StoreError') throw error;
    return { id, message: messageOf(cause) };
  }
}
