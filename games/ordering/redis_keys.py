"""What is kept in Redis, and the scripts that change it.

    speed:{<code>}    hash: `seq`, `state`, `workers` (who has it open) and `round:<seq>` (rounds to be kept)
    speed:dirty       sorted set: tables ahead of the database, by when their checkpoint is due
    speed:workers     sorted set: workers, by when their lease ends

A table is one key, and the two sets describe only the server that they are on.
"""

import logging
from collections.abc import Sequence

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

logger = logging.getLogger(__name__)

TIMEOUT = 2
CHANNEL = "speed:worker:"

_COMMON = f"""
local DIRTY, WORKERS, CHANNEL = 'speed:dirty', 'speed:workers', '{CHANNEL}'
local CLEAN_SECONDS = 86400 -- a table that the database also has need not stay for long
local function key_of(code) return 'speed:{{' .. code .. '}}' end
local function now()
  local time = redis.call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end
local function seq_of(key)
  local seq = redis.pcall('HGET', key, 'seq')
  return type(seq) == 'string' and string.match(seq, '^%d+$') or ''
end
local function other_workers(key, me)
  local others = {{}}
  for worker in string.gmatch(redis.call('HGET', key, 'workers') or '', '%S+') do
    if worker ~= me and redis.call('ZSCORE', WORKERS, worker) then table.insert(others, worker) end
  end
  return table.concat(others, ' ')
end
"""

# The message is published as channels-redis would, so that the mover pays for one round trip.
COMMIT = f"""
local key, code, seq, next_seq, state, me, kind = KEYS[1], unpack(ARGV)
local found = redis.pcall('HMGET', key, 'seq', 'workers')
if found[1] ~= seq then return 0 end
redis.call('HSET', key, 'seq', next_seq, 'state', state)
if kind == 'end' then redis.call('HSET', key, 'round:' .. next_seq, state) end
local due = 0
if kind == 'same' then
  local time = redis.call('TIME')
  due = time[1] * 1000 + math.floor(time[2] / 1000) + 500
end
if redis.call('ZADD', 'speed:dirty', 'LT', due, code) == 1 then redis.call('PERSIST', key) end
for worker in string.gmatch(found[2] or '', '%S+') do
  if worker ~= me then redis.call('PUBLISH', '{CHANNEL}' .. worker, cmsgpack.pack({{code, next_seq, state}})) end
end
return 1
"""

LOAD = (
    _COMMON
    + """
local key, me = KEYS[1], ARGV[1]
local seq = seq_of(key)
if seq == '' then return {'', ''} end
local workers = other_workers(key, me) .. ' ' .. me
if not string.find(redis.call('HGET', key, 'workers') or '', me, 1, true) then
  redis.call('HSET', key, 'workers', workers)
end
return {seq, redis.call('HGET', key, 'state') or ''}
"""
)

RESTORE = (
    _COMMON
    + """
local key, code, seen, seq, state = KEYS[1], unpack(ARGV)
if seq_of(key) ~= seen then return 0 end
if seen == '' then redis.call('DEL', key) end
redis.call('HSET', key, 'seq', seq, 'state', state)
if not redis.call('ZSCORE', DIRTY, code) then redis.call('EXPIRE', key, CLEAN_SECONDS) end
return 1
"""
)

NUDGE = (
    _COMMON
    + """
for worker in string.gmatch(other_workers(KEYS[1], ARGV[2]), '%S+') do
  redis.call('PUBLISH', CHANNEL .. worker, cmsgpack.pack({ARGV[1], '', ''}))
end
"""
)

RELEASE = (
    _COMMON
    + """
if seq_of(KEYS[1]) ~= '' then redis.call('HSET', KEYS[1], 'workers', other_workers(KEYS[1], ARGV[1])) end
"""
)

MOVED_ON = (
    _COMMON
    + """
local moved = {}
for code, seq in string.gmatch(ARGV[1], '(%S+) (%S+)') do
  if redis.pcall('HGET', key_of(code), 'seq') ~= seq then table.insert(moved, code) end
end
return moved
"""
)

RENEW = (
    _COMMON
    + """
local at = now()
redis.call('ZADD', WORKERS, at + ARGV[2], ARGV[1])
redis.call('ZREMRANGEBYSCORE', WORKERS, '-inf', at)
return redis.call('ZRANGE', WORKERS, 0, -1)
"""
)

# A claim only delays a table's turn, so one that dies with its worker is made again by another.
CLAIM_DIRTY = (
    _COMMON
    + """
local at, claimed = now(), {}
for _, code in ipairs(redis.call('ZRANGEBYSCORE', DIRTY, '-inf', at + ARGV[2], 'LIMIT', 0, ARGV[1])) do
  if seq_of(key_of(code)) == '' then
    redis.call('ZREM', DIRTY, code)
  else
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

SCRIPTS = (COMMIT, LOAD, RESTORE, NUDGE, RELEASE, MOVED_ON, RENEW, CLAIM_DIRTY, MARK_CLEAN)


def key_of(code: str) -> str:
    return f"speed:{{{code}}}"


def answers(url: str) -> bool:
    try:
        with _client(url) as redis:
            return bool(redis.ping())
    except RedisError:
        return False


def delete(url: str, codes: Sequence[str]) -> None:
    try:
        with _client(url) as redis:
            redis.pipeline().delete(*map(key_of, codes)).zrem("speed:dirty", *codes).execute()
    except RedisError as error:
        logger.warning("Deleted tables stay in Redis until they expire: %s", error)


def _client(url: str) -> Redis:
    return Redis.from_url(url, socket_timeout=TIMEOUT, socket_connect_timeout=TIMEOUT, retry=Retry(NoBackoff(), 0))
