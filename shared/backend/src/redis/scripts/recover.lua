-- Makes every unfinished run due now, and each one retired lately.
local due, retired = KEYS[1], KEYS[2]
local since = ARGV[1]

redis.call('ZUNIONSTORE', due, 1, due, 'WEIGHTS', 0)
for _, id in ipairs(redis.call('ZRANGEBYSCORE', retired, since, '+inf')) do redis.call('ZADD', due, 1, id) end
