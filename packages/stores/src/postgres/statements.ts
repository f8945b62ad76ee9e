import type { Tables } from './database';
import { VERSION } from './migrations';

const LARGEST_BIGINT = '9223372036854775807';

export type Write = keyof ReturnType<typeof writeStatements>;

/**
 * $1 is the conversation's key, and $2 the holder of its lock if this store has a run there. Each
 * gives one row: the format's version, whether the lock is still held, and whether it wrote.
 */
export function writeStatements({ format, conversations, messages, steps, locks }: Tables) {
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
  // Every write takes the conversation's row first, so writes to one conversation form a line.
  const touchOwner = `
    changed as (
      update ${conversations} set updated_at = clock_timestamp()
      where ${ifAllowed} and exists (
        select from ${messages} where conversation = $1 and key = $3 and role = 'user'
      )
      returning key
    )`;

  return {
    commit: gated(`
      changed as (
        insert into ${conversations} (key, id) select $1, $3::json from allowed
        on conflict (key) do update set updated_at = clock_timestamp()
        returning key
      ),
      message as (
        insert into ${messages} (conversation, key, role, chars, body, trace)
        select key, $4, $5, $6::integer, $7::json, $8::json from changed
        on conflict (conversation, key) do update
        set role = excluded.role, chars = excluded.chars, body = excluded.body, trace = excluded.trace
      )`),
    step: gated(`
      ${touchOwner},
      step as (
        insert into ${steps} (conversation, message, record) select key, $3, $4::json from changed
      )`),
    trace: gated(`
      ${touchOwner},
      message as (
        update ${messages} set trace = $4::json
        where conversation = $1 and key = $3 and exists (select from changed)
      ),
      dropped as (
        delete from ${steps} where conversation = $1 and message = $3 and exists (select from changed)
      )`),
    pause: gated(`
      changed as (
        insert into ${conversations} (key, id, pause_key, pause)
        select $1, $3::json, $4, $5::json from allowed
        on conflict (key) do update
        set updated_at = clock_timestamp(), pause_key = excluded.pause_key, pause = excluded.pause
        returning key
      )`),
    claim: gated(`
      changed as (
        update ${conversations} set updated_at = clock_timestamp(), pause_key = null, pause = null
        where ${ifAllowed} and pause_key = $3
        returning key
      )`),
    delete: gated(`changed as (delete from ${conversations} where ${ifAllowed} returning key)`),
  };
}

/** Every value is read as text, so that the application's own type parsers change nothing. */
export function readStatements({ conversations, messages, steps, locks }: Tables) {
  const selectMessages = `
    select m.body::text, m.trace::text,
      (select json_agg(s.record order by s.position) from ${steps} s
        where s.conversation = $1 and s.message = m.key)::text as steps,
      (select holder from ${locks} where conversation = $1 and expires_at > clock_timestamp())
    from ${messages} m where m.conversation = $1`;

  return {
    all: `${selectMessages} order by m.position`,
    /** Walks back to the first turn that does not fit in $2 characters: one more than is wanted. */
    recent: `
      with recursive walk (position, chars, is_full) as (
        select ${LARGEST_BIGINT}, 0::bigint, false
        union all
        select m.position, walk.chars + m.chars, m.role = 'user' and walk.chars + m.chars > $2::numeric
        from walk, lateral (
          select position, role, chars from ${messages}
          where conversation = $1 and position < walk.position order by position desc limit 1
        ) m
        where not is_full
      )
      ${selectMessages} and m.position >= (select min(position) from walk) order by m.position`,
    withSteps: `${selectMessages} and m.key = any (
        array(select distinct message from ${steps} where conversation = $1)
      )`,
    pause: `select pause::text from ${conversations} where key = $1 and pause is not null`,
    list: `
      select id::text, floor(extract(epoch from updated_at) * 1000)::bigint::text as time
      from ${conversations} order by updated_at desc`,
  };
}
