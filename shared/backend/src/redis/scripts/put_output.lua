-- Stores a step's output in a run that exists. With no output, it only notes the blobs.
local run, uses, used = KEYS[1], KEYS[2], KEYS[3]
local id, blobs, field, output = ARGV[1], ARGV[2], ARGV[3], ARGV[4]

if redis.call('HEXISTS', run, 'version') == 0 then return end
if output then redis.call('HSET', run, field, output) end
if blobs ~= '' then note_uses(uses, used, id, blobs) end
