import { KEY_CHARS } from '../shared/parts';
import { type Tables, VERSION } from './migrations';

export type Write = keyof ReturnType<typeof writeStatements>;

/**
 * $1 is the conversation's key, and $2 the holder of its lock if this store has a run there. Where
 * there is a trace, a step or a pause, $3 is its message's key, $4 its JSON and $5 its parts. Each
 * gives one row: the format's version, whether the lock is still held, and whether it wrote.
 */
export function writeStatements({ format, conversations, messages, steps, parts, locks }: Tables) {
  // `for share` makes anyone who would take over the lock wait until this write is visible.
  const gated = (changes: string) => `
    with gate as materialized (
      select (select version from ${format}) as version, $2::text is null or exists (
        select from ${locks} where conversation = $1 and holder = $2 for share
      ) as is_held
    ),
    allowed as (select from gate where is_held and version = ${VERSION}),
    ${changes}
    select version::text, is_held::text, exists (select from changed)::text as is_done from gate`;
  const ifAllowed = 'key = $1 and exists (select from allowed)';
  const touch = 'updated_at = clock_timestamp(), writes = c.writes + 1';
  // Every write takes the conversation's row first, so writes to one conversation form a line.
  const touchOwner = `
    changed as (
      update ${conversations} c set ${touch}
      where ${ifAllowed} and exists (
        select from ${messages} where conversation = $1 and key = $3 and role = 'user'
      )
      returning key, writes, pause_key
    )`;
  const addParts = `
    given as (
      select left(line, ${KEY_CHARS}) as key, substr(line, ${KEY_CHARS + 1}) as body
      from unnest(string_to_array(convert_from($5::bytea, 'UTF8'), chr(10))) line where line <> ''
    ),
    added as (
      insert into ${parts} select changed.key, $3, given.key, body from changed, given
      on conflict do nothing
    )`;
  // A pause may need the other parts, and so may a write that this statement waited for and cannot see.
  const dropOtherParts = (condition = 'true') => `
    unused as (
      delete from ${parts}
      where conversation = $1 and owner = $3 and key not in (select key from given) and ${condition}
        and exists (
          select from changed where pause_key is null
            and writes = (select writes + 1 from ${conversations} where key = $1)
        )
    )`;

  return {
    commit: gated(`
      changed as (
        insert into ${conversations} as c (key, id) select $1, $9::json from allowed
        on conflict (key) do update set ${touch}
        returning key, writes, pause_key
      ),
      message as (
        insert into ${messages} (conversation, key, trace, role, chars, body)
        select key, $3, $4::json, $6, $7::integer, $8::json from changed
        on conflict (conversation, key) do update
        set role = excluded.role, chars = excluded.chars, body = excluded.body, trace = excluded.trace
      ),
      ${addParts},
      ${dropOtherParts(`not exists (select from ${steps} where conversation = $1 and message = $3)`)}`),
    step: gated(`
      ${touchOwner},
      step as (
        insert into ${steps} (conversation, message, record) select key, $3, $4::json from changed
      ),
      ${addParts}`),
    trace: gated(`
      ${touchOwner},
      message as (
        update ${messages} set trace = $4::json
        where conversation = $1 and key = $3 and exists (select from changed)
      ),
      dropped as (
        delete from ${steps} where conversation = $1 and message = $3 and exists (select from changed)
      ),
      ${addParts},
      ${dropOtherParts()}`),
    pause: gated(`
      changed as (
        insert into ${conversations} as c (key, id, pause_key, pause_owner, pause)
        select $1, $7::json, $6, $3, $4::json from allowed
        on conflict (key) do update
        set ${touch}, pause_key = $6, pause_owner = $3, pause = excluded.pause
        returning key
      ),
      ${addParts}`),
    claim: gated(`
      changed as (
        update ${conversations} c set ${touch}, pause_key = null, pause_owner = null, pause = null
        where ${ifAllowed} and pause_key = $3
        returning key
      )`),
    delete: gated(`changed as (delete from ${conversations} where ${ifAllowed} returning key)`),
  };
}
