-- Drops some expired runs from the indexes, and says how many.
local retired = KEYS[1]
local before = ARGV[1]

local ids = redis.call('ZRANGEBYSCORE', retired, '-inf', before, 'LIMIT', 0, 200)
for _, id in ipairs(ids) do unindex(id) end
return #ids
