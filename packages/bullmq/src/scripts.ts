import { FORMAT_VERSION } from './protocol';

/*
 * BullMQ delivers a job at least once. A ticket, one field of its caller's hash, makes that at most
 * once: it goes from waiting, to one worker's claim, to done, and never back. The keys:
 *
 *   tickets:<caller>   the tickets, for as long as the caller renews its lease
 *   inbox:<process>    a stream of letters
 *   lease:<worker>     there while the worker lives
 *   catalog:<worker>   its tools, there while it takes new calls
 *   workers            worker ids, by the time that they started
 *
 * A client sends a command again after a broken connection, so each script is safe to repeat.
 */

/** How long letters wait for a process that has stopped reading them. */
const INBOX_TTL_MS = 60_000;

const PRELUDE = `
local base, me = ARGV[1], ARGV[2]
local call = redis.call

-- A waiting ticket names this run of the server. One that came back from a snapshot or a replica
-- may have been claimed since, so it counts as lost.
local waitingMark
local function waiting()
  if not waitingMark then
    local info = redis.pcall('INFO', 'server')
    waitingMark = '?' .. (type(info) == 'string' and string.match(info, 'run_id:(%w+)') or '')
  end
  return waitingMark
end

local function holderOf(ticket) return ticket and string.match(ticket, '^(%w+) ') end

local function append(list, key, value) list[#list + 1], list[#list + 2] = key, value end

local function post(to, ...)
  call('XADD', base .. 'inbox:' .. to, '*', ...)
  call('PEXPIRE', base .. 'inbox:' .. to, ${INBOX_TTL_MS})
end

local function newestWorker()
  for _, worker in ipairs(call('ZREVRANGE', base .. 'workers', 0, -1)) do
    if call('EXISTS', base .. 'catalog:' .. worker) == 1 then return worker end
    call('ZREM', base .. 'workers', worker)
  end
end
`;

const BODIES = {
  /** leaseMs, ...ids */
  open: `
    local tickets, marks = base .. 'tickets:' .. me, {}
    if call('HEXISTS', tickets, ARGV[4]) == 1 then return end
    for i = 4, #ARGV do append(marks, ARGV[i], waiting()) end
    call('HSET', tickets, unpack(marks))
    call('PEXPIRE', tickets, ARGV[3])`,

  /** leaseMs, ...(id, isOverdue). It answers by letter, which cannot overtake a result. */
  check: `
    local tickets, lost, withdrawn = base .. 'tickets:' .. me, {}, {}
    for i = 4, #ARGV, 2 do
      local ticket = call('HGET', tickets, ARGV[i])
      local holder = holderOf(ticket)
      if ticket ~= waiting() then
        if not holder or call('EXISTS', base .. 'lease:' .. holder) == 0 then
          table.insert(lost, ARGV[i])
        end
      elseif ARGV[i + 1] == '1' then
        call('HSET', tickets, ARGV[i], 'done')
        table.insert(withdrawn, ARGV[i])
      end
    end
    call('PEXPIRE', tickets, ARGV[3])
    post(me, 'letter', cjson.encode({
      v = ${FORMAT_VERSION}, type = 'checked', hasWorker = newestWorker() ~= nil,
      lost = table.concat(lost, ' '), withdrawn = table.concat(withdrawn, ' ')
    }))`,

  /** id, letter for the worker that holds it */
  cancel: `
    local holder = holderOf(call('HGET', base .. 'tickets:' .. me, ARGV[3]))
    call('HDEL', base .. 'tickets:' .. me, ARGV[3])
    if holder and call('EXISTS', base .. 'lease:' .. holder) == 1 then
      post(holder, 'letter', ARGV[4])
    end`,

  /** worker, letter */
  tell: `
    if call('EXISTS', base .. 'lease:' .. ARGV[3]) == 1 then post(ARGV[3], 'letter', ARGV[4]) end`,

  catalog: `
    local worker = newestWorker()
    return worker and call('GET', base .. 'catalog:' .. worker)`,

  /** caller, leaseMs, claim, ...ids. Gives the ids that were granted. */
  claim: `
    local tickets, claim, granted, marks = base .. 'tickets:' .. ARGV[3], ARGV[5], {}, {}
    call('SET', base .. 'lease:' .. me, 1, 'PX', ARGV[4])
    for i, ticket in ipairs(call('HMGET', tickets, unpack(ARGV, 6))) do
      if ticket == waiting() or ticket == claim then
        table.insert(granted, ARGV[i + 5])
        append(marks, ARGV[i + 5], claim)
      end
    end
    if #marks > 0 then call('HSET', tickets, unpack(marks)) end
    return granted`,

  /** caller, count, ...ids, ...(isLast, letter) */
  reply: `
    local tickets, count, letters, marks = base .. 'tickets:' .. ARGV[3], tonumber(ARGV[4]), {}, {}
    for i, ticket in ipairs(call('HMGET', tickets, unpack(ARGV, 5, 4 + count))) do
      if holderOf(ticket) == me then
        local at = 3 + count + 2 * i
        append(letters, 'letter', ARGV[at + 1])
        if ARGV[at] == '1' then append(marks, ARGV[4 + i], 'done') end
      end
    end
    if #letters > 0 then post(ARGV[3], unpack(letters)) end
    if #marks > 0 then call('HSET', tickets, unpack(marks)) end`,

  /** caller, id. It only deletes, which a server that is out of memory still allows. */
  release: `
    local tickets = base .. 'tickets:' .. ARGV[3]
    if holderOf(call('HGET', tickets, ARGV[4])) == me then call('HDEL', tickets, ARGV[4]) end`,

  /**
   * leaseMs, startedAt, catalog (empty while draining, `=` if it is stored), ...(caller, id). Gives
   * the unwanted ids, or nothing if the stored catalog is gone.
   */
  beat: `
    local workers, unwanted = base .. 'workers', {}
    call('SET', base .. 'lease:' .. me, 1, 'PX', ARGV[3])
    if ARGV[5] == '' then
      call('DEL', base .. 'catalog:' .. me)
      call('ZREM', workers, me)
    else
      if ARGV[5] ~= '=' then
        call('SET', base .. 'catalog:' .. me, ARGV[5], 'PX', ARGV[3])
      elseif call('PEXPIRE', base .. 'catalog:' .. me, ARGV[3]) == 0 then
        return false
      end
      call('ZADD', workers, ARGV[4], me)
      if call('PTTL', workers) < tonumber(ARGV[3]) then call('PEXPIRE', workers, ARGV[3]) end
    end
    for i = 6, #ARGV, 2 do
      if holderOf(call('HGET', base .. 'tickets:' .. ARGV[i], ARGV[i + 1])) ~= me then
        table.insert(unwanted, ARGV[i + 1])
      end
    end
    return unwanted`,

  leave: `
    call('ZREM', base .. 'workers', me)
    for _, kind in ipairs({ 'tickets:', 'inbox:', 'lease:', 'catalog:' }) do
      call('DEL', base .. kind .. me)
    end`,
};

export type ScriptName = keyof typeof BODIES;

export const SCRIPTS = Object.entries(BODIES).map(([name, body]) => ({
  name,
  lua: PRELUDE + body,
}));
