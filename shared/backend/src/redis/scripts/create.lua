-- Stores a new run, unless it exists or there is no room.
local run, due, runs, cards, batch = KEYS[1], KEYS[2], KEYS[3], KEYS[4], KEYS[5]
local id, created_at, due_at, has_room, window, card = ARGV[1], ARGV[2], ARGV[3], ARGV[4], ARGV[5], ARGV[6]

if redis.call('HEXISTS', run, 'version') == 1 then return 'exists' end
if has_room ~= '1' then return 'full' end
if batch then
  if redis.call('SCARD', batch) >= tonumber(window) then return 'full' end
  redis.call('SADD', batch, id)
  -- A run whose state is lost never leaves the set.
  redis.call('EXPIRE', batch, 86400)
end
redis.call('HSET', run, 'version', '1', 'receipt', '', unpack(ARGV, 7))
redis.call('ZADD', due, due_at, id)
redis.call('ZADD', runs, created_at, id)
if card ~= '' then redis.call('HSET', cards, id, card) end
return 'created'
