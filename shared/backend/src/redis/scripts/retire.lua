-- Takes a finished run off the sweeper's list and starts its retention, unless it was retried meanwhile.
local run, due, retired = KEYS[1], KEYS[2], KEYS[3]
local id, version, receipt, now, retention = ARGV[1], ARGV[2], ARGV[3], ARGV[4], ARGV[5]

if redis.call('HGET', run, 'version') ~= version then return end
redis.call('HSET', run, 'receipt', receipt)
redis.call('ZREM', due, id)
if redis.call('ZADD', retired, 'NX', now, id) == 1 then redis.call('PEXPIRE', run, retention) end
