-- Compare and set. After the fixed arguments come the fields to delete, then those to set, with their values.
local run, due = KEYS[1], KEYS[2]
local id, version, due_at, turn, card, deletions = ARGV[1], ARGV[2], ARGV[3], ARGV[4], ARGV[5], tonumber(ARGV[6])

if redis.call('HGET', run, 'version') ~= version then return 0 end
redis.call('HSET', run, unpack(ARGV, 7 + deletions))
if deletions > 0 then redis.call('HDEL', run, unpack(ARGV, 7, 6 + deletions)) end
redis.call('ZADD', due, due_at, id)
if turn == 'none' then return 1 end

local runs, dead, retired, cards, batch = KEYS[3], KEYS[4], KEYS[5], KEYS[6], KEYS[7]
if card ~= '' then redis.call('HSET', cards, id, card) end
if turn == 'revived' then
  redis.call('PERSIST', run)
  redis.call('ZREM', dead, id)
  redis.call('ZREM', retired, id)
elseif turn == 'dead' then
  redis.call('ZADD', dead, redis.call('ZSCORE', runs, id) or '0', id)
end
if batch then redis.call('SREM', batch, id) end
return 1
