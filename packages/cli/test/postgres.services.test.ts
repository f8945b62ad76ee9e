import { readFileSync } from 'node:fs';
import { Pool } from 'pg';
import { userMessage } from 'toolwright';
import { PostgresMemory } from 'toolwright/postgres';
import { writeConversations } from './support/conversations';
import { runExample, shellExamples } from './support/manual';
import { useProject } from './support/project';

const project = useProject(['pg']);
const url = process.env.DATABASE_URL;
const pool = new Pool({ connectionString: url });
const schema = `cli_${process.pid}_${Date.now()}`;

beforeAll(() => writeConversations(new PostgresMemory({ pool, schema })));

afterAll(async () => {
  await pool.query(`drop schema if exists ${schema}, ${schema}_manual, ${schema}_v1 cascade`);
  await pool.end();
});

const readOnly = new URL(url);
readOnly.searchParams.set('options', '-c default_transaction_read_only=on');

it('replays a store of either format over a connection that cannot write', async () => {
  const dump = readFileSync('packages/stores/test/fixtures/v1.sql', 'utf8');
  await pool.query(dump.replaceAll('fixture_v1', `${schema}_v1`));
  const replay = async (name) => {
    const args = ['replay', 'shop.ts', readOnly.href, '--schema', name, '--json'];
    const { code, stdout } = await project.run(...args);
    const { calls, pending } = JSON.parse(stdout);
    const names = ({ groups }) => groups.map(({ toolName, code }) => `${toolName} ${code}`);
    return [code, names(calls), names(pending)];
  };
  const refund = 'refund invalid_arguments';
  expect(await replay(schema)).toEqual([
    1,
    ['echo invalid_arguments', 'read unknown_tool', 'stop unknown_tool'],
    [refund],
  ]);
  expect(await replay(`${schema}_v1`)).toEqual([1, ['look_up unknown_tool', refund], [refund]]);
});

it('fails a replay of a mistyped schema, and names it', async () => {
  const { code, stderr } = await project.run('replay', 'shop.ts', url, '--schema', 'suport');
  expect(code).toBe(1);
  expect(stderr).toContain('holds no conversations in the schema suport.\n');
});

it('reads traces over a connection that cannot write', async () => {
  const trace = (...args) => project.run('trace', readOnly.href, '--schema', schema, ...args);
  expect((await trace()).stdout).toMatch(/^refund .* 1 call to approve$/m);
  expect((await trace('plan')).stdout).toMatch(/stop\({}\) \[interrupted\]/);
});

it('never shows the password, in an error or in the page', async () => {
  const { host, pathname } = new URL(url);
  const wrong = await project.run(
    'trace',
    `postgres://nobody:hunter2@${host}${pathname}?password=hunter2`,
  );
  expect(wrong).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/^toolwright: .* could not be read: .*\n$/),
  });
  expect(wrong.stderr).not.toContain('hunter2');

  const page = await project.start(['inspect', '--memory', url, '--schema', schema]).url();
  const session = await fetch(page.replace('/?', '/api/session?'), { method: 'POST', body: '{}' });
  expect((await session.json()).memory).toMatch(/^postgres(ql)?:\/\/[^@?]+$/);
});

it("runs the manual's example", async () => {
  await new PostgresMemory({ pool, schema: `${schema}_manual` }).commitMessage(
    'ticket-7',
    userMessage('Hi.'),
  );
  const { command, output } = shellExamples.find(({ command }) => command.includes('DATABASE_URL'));
  await runExample(project, { command: command.replace('support', `${schema}_manual`), output });
});
