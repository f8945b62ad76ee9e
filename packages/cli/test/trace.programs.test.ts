import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineTool, ToolRegistry } from 'toolwright';
import { Brain } from 'toolwright/agent';
import { FileMemory } from 'toolwright/file';
import { z } from 'zod';
import {
  calls,
  chain,
  ESCAPES,
  HOSTILE,
  planner,
  writeBounded,
  writeConversations,
  writeDecisions,
} from './support/conversations';
import { useProject } from './support/project';

const { folder, bin, write, start, run } = useProject();

beforeAll(() => writeConversations(new FileMemory({ directory: join(folder, 'store') })));

it('lists the conversations, and marks those that wait for approval', async () => {
  const rows = JSON.parse((await run('trace', 'store', '--json')).stdout);
  expect(Object.fromEntries(rows.map(({ id, pending }) => [id, pending]))).toEqual({
    refund: 1,
    hostile: 0,
    broken: 0,
    plan: 0,
  });
  expect((await run('trace', 'store')).stdout).toMatch(/^refund +\S+ +1 call to approve$/m);
});

it("shows a conversation's trees, with states, reasons and results", async () => {
  const { stdout } = await run('trace', 'store', 'plan');
  expect(stdout).toMatch(/^Turn 1 \[interrupted\] Review the books\.\n {2}planner \[interrupted\]/);
  expect(stdout).toMatch(
    /^ {8}read\(.*\) \[succeeded\].*\n +reason: Need one\.\n +result: one: lorem.*…$/m,
  );
  expect(stdout).toMatch(/^ {8}stop\({}\) \[interrupted\]/m);
  expect(stdout).toMatch(/Turn 2 \[succeeded\] Go on\.\n {2}answer: All done\.\n/);
  expect((await run('trace', 'store', 'plan', '--full')).stdout).toMatch(/result: one: .{1400,}/);
});

it('says why a call waits, and gives it no result', async () => {
  expect((await run('trace', 'store', 'refund')).stdout).toMatch(
    /refund\(.*\) \[needs approval\].*\n +reason: Broken\.\n +waiting: refund needs a person's approval, and has not run\.\n +outcome/,
  );
});

it('says why a turn failed, in which chain and at what cost', async () => {
  expect((await run('trace', 'store')).stdout).toMatch(/^broken +\S+ +failed$/m);
  expect((await run('trace', 'store', 'broken')).stdout).toContain(
    '  cause: The provider is overloaded. (overloaded)\n' +
      '  outcome: chain desk, 2 model calls, 1,200 tokens in, 34 out\n',
  );
});

it('gives the whole cause of a failed sub-chain, and that of a turn once', async () => {
  const long = `${'Very '.repeat(30)}bad.\x1b`;
  const replies = [calls('bad', { task: 'Go.' }), new Error('No key.')];
  const memory = new FileMemory({ directory: join(folder, 'causes') });
  const top = planner(replies, [chain('bad', [new Error(long)])]);
  await new Brain({ chain: top, memory }).run('Go.', { conversationId: 'c' });
  const { stdout } = await run('trace', 'causes', 'c');
  expect(stdout).toMatch(/ bad \[failed\] span .*\n +cause: (Very ){30}bad\.\\u001b\n/);
  expect(stdout.match(/cause: No key\./g)).toHaveLength(1);
});

it('shows edited and external calls with who decided, a correction and a typed value', async () => {
  await writeDecisions(new FileMemory({ directory: join(folder, 'decisions') }));
  const { stdout } = await run('trace', 'decisions', 'decided');
  expect(stdout).toMatch(/all of it.*\n +edited to: {"text":"half"}\n +decided by: finance\n/);
  expect(stdout).toMatch(/answered by: browser\n +external result: Leeds\n/);
  expect(stdout).toMatch(/said: All done\.\n +correction: /);
  expect(stdout).toContain('\n  value: {"done":true}\n');
});

it("shows the arguments that were approved, where they are not the model's", async () => {
  const memory = new FileMemory({ directory: join(folder, 'mended') });
  const toolCalls = [{ id: 'money', name: 'refund', arguments: { text: null } }];
  const brain = new Brain({ chain: chain('desk', [{ toolCalls }, 'Done.']), memory });
  await brain.run('Refund me.', { conversationId: 'c' });
  await brain.resume({ conversationId: 'c', decisions: { money: { approved: true } } });
  expect((await run('trace', 'mended', 'c')).stdout).toMatch(/"text":null.*\n +shown as: {}\n/);
});

it('says in which turns maxContextChars made room', async () => {
  await writeBounded(new FileMemory({ directory: join(folder, 'bounded'), fsync: false }));
  const turns = (await run('trace', 'bounded', 'bounded')).stdout.split('\n\n');
  expect(turns[0]).not.toContain('context:');
  expect(turns[2]).toMatch(
    /context: maxContextChars cut texts in \d+ and folded earlier work in \d+ of 19 requests/,
  );
});

it('shows control characters as escapes, and keeps them in JSON', async () => {
  const plain = await run('trace', 'store', 'hostile', '--full');
  const asJson = await run('trace', 'store', 'hostile', '--json');
  expect(plain.stdout + asJson.stdout).toMatch(/^[ -~\n]+$/);
  expect(JSON.parse(asJson.stdout).turns[0].answer).toBe(HOSTILE + ESCAPES);
});

it('says that a store is empty', async () => {
  write({ 'empty/.keep': '' });
  expect(await run('trace', 'empty')).toEqual({
    code: 0,
    stdout: '',
    stderr: 'empty holds no conversations.\n',
  });
});

it.each([
  [['trace', 'nowhere'], 'nowhere does not exist.'],
  [['trace', 'shop.ts'], 'shop.ts is a file. Name its directory.'],
  [['trace', 'store', 'nobody'], 'store has no conversation "nobody".'],
  [['trace', 'store', '--schema', 'x'], '--schema goes with a postgres:// URL.'],
  [['trace', 'mysql://me:secret@127.0.0.1/db'], 'A memory is a directory or a postgres:// URL.'],
  [['inspect', '--memory', 'nowhere'], 'nowhere does not exist.'],
  [['inspect'], 'There is nothing to inspect. Name a module, or pass --memory, or both.'],
])('refuses %j in one line', async (args, message) => {
  expect(await run(...args)).toEqual({ code: 1, stdout: '', stderr: `toolwright: ${message}\n` });
});

describe('replay', () => {
  const contents = (name) =>
    ['', ...readdirSync(join(folder, name))].map((file) => {
      const path = join(folder, name, file);
      return [file, statSync(path).mtimeMs, file && readFileSync(path, 'utf8')];
    });

  it('changes nothing, even in a released store with a crashed run, and exits by what it found', async () => {
    cpSync(join(__dirname, '../../stores/test/fixtures/v1'), join(folder, 'old'), {
      recursive: true,
    });
    const before = contents('old');
    const { code, stdout, stderr } = await run('replay', 'shop.ts', 'old');
    expect([code, stderr]).toEqual([1, '']);
    expect(stdout).toMatch(/^No longer valid\n {2}look_up\n {4}The module has no such tool\./);
    expect(stdout).toMatch(
      /Could not resume\n {2}refund\n.*\/cents.*\n +paused\/語, call refund_B/,
    );
    expect(contents('old')).toEqual(before);

    const rest = await run('replay', 'shop.ts', 'old', '--ignore', 'look_up,refund', '--json');
    expect([rest.code, JSON.parse(rest.stdout)]).toMatchObject([0, { ok: true, conversations: 4 }]);
    expect((await run('replay', 'shop.ts', 'old', '--since', '7')).code).toBe(2);
  });

  it('fails on a memory with nothing to check, unless that is allowed', async () => {
    write({ 'unused/.keep': '' });
    const refused = await run('replay', 'shop.ts', 'unused', '--json');
    expect([refused.code, JSON.parse(refused.stdout).ok]).toEqual([1, false]);
    expect(refused.stderr).toBe(
      'unused holds no conversations.\nNothing was checked. If the memory is new, pass --allow-empty.\n',
    );
    const allowed = await run('replay', 'shop.ts', 'unused', '--json', '--allow-empty');
    expect([allowed.code, JSON.parse(allowed.stdout).ok]).toEqual([0, true]);
  });

  it('refuses a day that its month does not have', async () => {
    const { code, stderr } = await run('replay', 'shop.ts', 'store', '--since', '2026-02-31');
    expect([code, stderr]).toEqual([2, expect.stringContaining('It must be a date')]);
  });

  it('names a damaged conversation, fails for it, and checks the others', async () => {
    const memory = new FileMemory({ directory: join(folder, 'damaged'), fsync: false });
    await writeConversations(memory);
    const name = readdirSync(memory.directory).find((one) => one.startsWith('plan'));
    const path = join(memory.directory, name);
    writeFileSync(path, readFileSync(path, 'utf8').replace('\n', '\nnot JSON\n'));

    const { code, stdout } = await run('replay', 'shop.ts', 'damaged', '--ignore', 'echo,refund');
    expect(code).toBe(1);
    expect(stdout).toMatch(/^Could not be read\n {2}plan: .*\n\n4 conversations, 1 unreadable\n/);
  });

  it('reads a store that is several times larger than its heap', async () => {
    const memory = new FileMemory({ directory: join(folder, 'large'), fsync: false });
    const params = z.object({ cents: z.string() });
    const refund = defineTool({
      name: 'refund',
      description: 'Refunds.',
      params,
      run: () => 'Done.',
    });
    const tools = new ToolRegistry().register(refund);
    const replies = [calls('refund', { cents: 'Ten euros. '.repeat(20_000) }), 'Done.'];
    const brain = new Brain({ chain: chain('desk', replies, {}, { tools }) });
    await brain.run('Go.', { conversationId: 'first' });
    const [asked] = await brain.memory.recall('first');
    for (let index = 0; index < 600; index++) await memory.commitMessage(`c${index}`, asked);

    const command = [process.execPath, '--max-old-space-size=48', bin];
    const { stdout } = await start(['replay', 'shop.ts', 'large', '--json'], { command }).ended;
    expect(JSON.parse(stdout)).toMatchObject({ conversations: 600, calls: { broken: 600 } });
  }, 120_000);

  it('shows its progress on a terminal, and wipes it before the report', async () => {
    write({
      'terminal.ts':
        "process.env.TERM = 'xterm'; process.stderr.isTTY = true; export * from './shop';",
    });
    const { stdout, stderr } = await run('replay', 'terminal.ts', 'store', '--json');
    expect(stderr).toBe('\r\x1b[K0 of 4 conversations\r\x1b[K');
    expect(JSON.parse(stdout).conversations).toBe(4);
  });
});
