-- Sets or removes a row that holds the expected value. Empty text stands for no row.
local rows = KEYS[1]
local key, expected, value = ARGV[1], ARGV[2], ARGV[3]

if (redis.call('HGET', rows, key) or '') ~= expected then return 0 end
if value == '' then
  redis.call('HDEL', rows, key)
else
  redis.call('HSET', rows, key, value)
end
return 1
