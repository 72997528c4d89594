-- Returns the runs that are due and puts them off, so that routers do not all sweep the same ones.
local due = KEYS[1]
local now, next_time, limit = ARGV[1], ARGV[2], ARGV[3]

local ids = redis.call('ZRANGEBYSCORE', due, '-inf', now, 'LIMIT', 0, limit)
for _, id in ipairs(ids) do redis.call('ZADD', due, next_time, id) end
return ids
