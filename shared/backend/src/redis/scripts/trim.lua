-- Drops some expired runs from the indexes, and says how many.
local retired = KEYS[1]
local before = ARGV[1]

local ids = redis.call('ZRANGEBYSCORE', retired, '-inf', before, 'LIMIT', 0, 1000)
if #ids > 0 then
  for _, index in ipairs(KEYS) do redis.call('ZREM', index, unpack(ids)) end
end
return #ids
