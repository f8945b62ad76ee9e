import type { Tables } from './migrations';

const LARGEST_BIGINT = '9223372036854775807';

export type Read = keyof ReturnType<typeof readStatements>;

/** Every value is read as text, so that the application's own type parsers change nothing. */
export function readStatements(tables: Tables, version: number) {
  const { conversations, messages, steps, parts, locks } = tables;
  const andPartsOf = (owners: string) =>
    version < 2
      ? ''
      : `union all select 'part', key, 0, body, null, null from ${parts}
         where conversation = $1 and owner = any (array(${owners}))`;
  const selectMessages = (condition: string, helper = '') => `
    with recursive ${helper} chosen as (
      select key, position, body, trace from ${messages} where conversation = $1 and ${condition}
    )
    select 'message' as kind, key, position, body::text, trace::text,
      (select holder from ${locks} where conversation = $1 and expires_at > clock_timestamp())
    from chosen
    union all select 'step', message, position, record::text, null, null from ${steps}
      where conversation = $1 and message = any (array(select key from chosen))
    ${andPartsOf('select key from chosen')}
    order by position`;

  return {
    all: selectMessages('true'),
    /** Walks back to the first turn that does not fit in $2 characters: one more than is wanted. */
    recent: selectMessages(
      'position >= (select min(position) from walk)',
      `walk (position, chars, is_full) as (
        select ${LARGEST_BIGINT}, 0::bigint, false
        union all
        select m.position, walk.chars + m.chars, m.role = 'user' and walk.chars + m.chars > $2::numeric
        from walk, lateral (
          select position, role, chars from ${messages}
          where conversation = $1 and position < walk.position order by position desc limit 1
        ) m
        where not is_full
      ),`,
    ),
    withSteps: selectMessages(
      `key = any (array(select distinct message from ${steps} where conversation = $1))`,
    ),
    pause: `
      select 'pause' as kind, key, 0, pause::text as body, null as trace, null as holder
      from ${conversations} where key = $1 and pause is not null
      ${andPartsOf(`select pause_owner from ${conversations} where key = $1`)}`,
    list: `
      select id::text, floor(extract(epoch from updated_at) * 1000)::bigint::text as time
      from ${conversations} order by updated_at desc`,
  };
}
