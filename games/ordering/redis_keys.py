"""What is kept in Redis, and the scripts that change it.

    speed:{<code>}    hash: `seq`, `state`, `era`, `workers` (who has it open) and `round:<seq>` (rounds to be kept)
    speed:dirty       sorted set: tables ahead of the database, by when their checkpoint is due
    speed:ended:<id>  for a minute, says that the round with this replay has just ended
    speed:workers     sorted set: workers, by when their lease ends
    speed:site        hash: the `id` and `place` of the database that all this belongs to; `era`, which changes
                      at a failover; `skew`, from Redis's clock to the tables'; and `up_since`

A script that fails keeps its earlier writes, so each makes first the write that can be refused.
"""

import logging
from collections.abc import Sequence

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

logger = logging.getLogger(__name__)

TIMEOUT = 2

_COMMON = """
local DIRTY, WORKERS, SITE = 'speed:dirty', 'speed:workers', 'speed:site'
local CLEAN_SECONDS = 86400 -- a table that the database also has need not stay for long
local function key_of(code) return 'speed:{' .. code .. '}' end
local function now()
  local time = redis.call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end
local function seq_of(key)
  local seq = redis.pcall('HGET', key, 'seq')
  return type(seq) == 'string' and string.match(seq, '^%d+$') or ''
end
local function of_this_era(key) return redis.pcall('HGET', key, 'era') == redis.call('HGET', SITE, 'era') end
local function running()
  return redis.call('ZCOUNT', WORKERS, now() + (redis.call('HGET', SITE, 'skew') or 0), '+inf') > 0
end
local function other_workers(key, me)
  local others = {}
  for worker in string.gmatch(redis.call('HGET', key, 'workers') or '', '%S+') do
    if worker ~= me and redis.call('ZSCORE', WORKERS, worker) then table.insert(others, worker) end
  end
  return table.concat(others, ' ')
end
"""

# Answers with the workers to tell, or nil if the table has moved on.
COMMIT = """
local key, code, seq, next_seq, state, kind, replay = KEYS[1], unpack(ARGV)
local found = redis.pcall('HMGET', key, 'seq', 'workers', 'era')
if found[1] ~= seq or found[3] ~= redis.call('HGET', 'speed:site', 'era') then return nil end
local due = 0
if kind == 'same' then
  local time = redis.call('TIME')
  due = time[1] * 1000 + math.floor(time[2] / 1000) + 500
end
if redis.call('ZADD', 'speed:dirty', 'LT', due, code) == 1 then redis.call('PERSIST', key) end
if kind == 'end' then
  redis.call('HSET', key, 'seq', next_seq, 'state', state, 'round:' .. next_seq, state)
  redis.pcall('SET', 'speed:ended:' .. replay, 1, 'EX', 60)
else
  redis.call('HSET', key, 'seq', next_seq, 'state', state)
end
return found[2] or ''
"""

LOAD = (
    _COMMON
    + """
local key, me = KEYS[1], ARGV[1]
local seq = seq_of(key)
if seq == '' then return {'', '', 0} end
if not string.find(redis.call('HGET', key, 'workers') or '', me, 1, true) then
  redis.call('HSET', key, 'workers', other_workers(key, me) .. ' ' .. me)
end
return {seq, redis.call('HGET', key, 'state') or '', of_this_era(key) and 1 or 0}
"""
)

RESTORE = (
    _COMMON
    + """
local key, code, seen, seq, state = KEYS[1], unpack(ARGV)
if seq_of(key) ~= seen then return 0 end
if seen == '' and redis.call('EXISTS', key) == 1 then redis.call('DEL', key) end
redis.call('HSET', key, 'seq', seq, 'state', state)
local era = redis.call('HGET', SITE, 'era')
if era then redis.call('HSET', key, 'era', era) else redis.call('HDEL', key, 'era') end
if not redis.call('ZSCORE', DIRTY, code) then redis.call('EXPIRE', key, CLEAN_SECONDS) end
return 1
"""
)

# A promoted replica may lack moves that were answered, so every table of an earlier era is restored before use.
ADOPT = """
if redis.call('HGET', 'speed:site', 'era') ~= ARGV[1] then redis.call('HSET', 'speed:site', 'era', ARGV[1]) end
"""

OTHERS = _COMMON + "return other_workers(KEYS[1], ARGV[1])"

RELEASE = (
    _COMMON
    + """
if seq_of(KEYS[1]) ~= '' then redis.call('HSET', KEYS[1], 'workers', other_workers(KEYS[1], ARGV[1])) end
"""
)

MOVED_ON = (
    _COMMON
    + """
local moved, era = {}, redis.call('HGET', SITE, 'era')
for code, seq in string.gmatch(ARGV[1], '(%S+) (%S+)') do
  local found = redis.pcall('HMGET', key_of(code), 'seq', 'era')
  if found[1] ~= seq or found[2] ~= era then table.insert(moved, code) end
end
return moved
"""
)

# Here and in CLAIM_DIRTY the first write frees memory, which lets a script run in a Redis that is full.
RENEW = (
    _COMMON
    + """
local skew = redis.call('HGET', SITE, 'skew') or '0'
local at = now() + skew
redis.call('ZREMRANGEBYSCORE', WORKERS, '-inf', at)
if redis.call('ZCARD', WORKERS) == 0 then redis.call('HSET', SITE, 'up_since', at) end
if ARGV[2] == '0' then redis.call('ZREM', WORKERS, ARGV[1]) else redis.call('ZADD', WORKERS, at + ARGV[2], ARGV[1]) end
return {at, skew, redis.call('HGET', SITE, 'up_since') or '0', redis.call('ZRANGE', WORKERS, 0, -1)}
"""
)

LEASE_END = "return redis.call('ZSCORE', 'speed:workers', ARGV[1]) or '0'"

SET_SKEW = """
if (redis.call('HGET', 'speed:site', 'skew') or '0') == ARGV[1] then
  redis.call('HSET', 'speed:site', 'skew', ARGV[2])
end
"""

# A copy of a database has its id. It is taken for the same site, moved, unless the first is still running.
CLAIM_SITE = (
    _COMMON
    + """
local id, place = unpack(redis.call('HMGET', SITE, 'id', 'place'))
if id == ARGV[1] and place == ARGV[2] then return 1 end
if id and (id ~= ARGV[1] or running()) then return 0 end
redis.call('HDEL', SITE, 'place')
redis.call('HSET', SITE, 'id', ARGV[1], 'place', ARGV[2])
return 1
"""
)

JUST_ENDED = "return redis.call('EXISTS', 'speed:ended:' .. ARGV[1])"

PROBE = "redis.call('HSET', 'speed:site', 'probe', 1)"

# A claim only delays a table's turn, so one that dies with its worker is made again by another.
CLAIM_DIRTY = (
    _COMMON
    + """
local id, place = unpack(redis.call('HMGET', SITE, 'id', 'place'))
if id ~= ARGV[3] or place ~= ARGV[4] then return nil end
local at, claimed = now(), {}
local due = redis.call('ZRANGEBYSCORE', DIRTY, '-inf', at + ARGV[2], 'LIMIT', 0, ARGV[1])
-- Nothing is due so far ahead, unless the clock has been set back.
if #due == 0 then due = redis.call('ZRANGEBYSCORE', DIRTY, at + 2000, '+inf', 'LIMIT', 0, ARGV[1]) end
for _, code in ipairs(due) do
  redis.call('ZREM', DIRTY, code)
  if seq_of(key_of(code)) ~= '' then
    redis.call('ZADD', DIRTY, at + 750, code)
    table.insert(claimed, {code, redis.call('HGETALL', key_of(code))})
  end
end
return claimed
"""
)

MARK_CLEAN = (
    _COMMON
    + """
for code, seq in string.gmatch(ARGV[1], '(%S+) (%S+)') do
  local key = key_of(code)
  if seq == 'deleted' then
    redis.call('DEL', key)
    redis.call('ZREM', DIRTY, code)
  elseif string.find(seq, 'round:') then
    redis.pcall('HDEL', key, seq)
  elseif redis.pcall('HGET', key, 'seq') == seq then
    redis.call('ZREM', DIRTY, code)
    redis.call('EXPIRE', key, CLEAN_SECONDS)
  end
end
"""
)

SCRIPTS = (
    COMMIT,
    LOAD,
    RESTORE,
    ADOPT,
    OTHERS,
    RELEASE,
    MOVED_ON,
    RENEW,
    LEASE_END,
    SET_SKEW,
    CLAIM_SITE,
    JUST_ENDED,
    PROBE,
    CLAIM_DIRTY,
    MARK_CLEAN,
)


def key_of(code: str) -> str:
    return f"speed:{{{code}}}"


def delete(url: str, codes: Sequence[str]) -> None:
    try:
        with client(url) as redis:
            redis.pipeline(transaction=False).delete(*map(key_of, codes)).zrem("speed:dirty", *codes).execute()
    except RedisError as error:
        logger.warning("Deleted tables stay in Redis until they expire: %s", error)


def empty(url: str) -> bool:
    """Delete every key of any site, unless one is running."""
    with client(url) as redis:
        if redis.eval(_COMMON + "return running()", 0):
            return False
        for key in redis.scan_iter("speed:*", count=1000):
            redis.delete(key)
    return True


def client(url: str) -> Redis:
    """For commands and threads."""
    patience = {"socket_timeout": TIMEOUT, "socket_connect_timeout": TIMEOUT}
    return Redis.from_url(url, protocol=2, retry=Retry(NoBackoff(), 0), **patience)
