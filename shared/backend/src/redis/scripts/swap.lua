-- Sets a key that holds the expected value or, when none is given, nothing.
local value, expected = ARGV[1], ARGV[2] or false
if redis.call('GET', KEYS[1]) ~= expected then return 0 end
redis.call('SET', KEYS[1], value)
return 1
