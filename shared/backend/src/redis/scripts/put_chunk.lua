-- Adds a chunk to a blob. An abandoned upload expires, and only a whole blob gets its size.
local blob = KEYS[1]
local index, chunk, chunks, size, retention = ARGV[1], ARGV[2], ARGV[3], ARGV[4], ARGV[5]

redis.call('HSETNX', blob, index, chunk)
if redis.call('HLEN', blob) >= tonumber(chunks) then
  redis.call('HSET', blob, 'size', size)
  redis.call('PEXPIRE', blob, retention)
else
  redis.call('EXPIRE', blob, 3600)
end
