-- Deletes a run and its index entries. With `only_if_gone`, it leaves a run that has its state.
local run, batch = KEYS[8], KEYS[9]
local id, only_if_gone = ARGV[1], ARGV[2]

if only_if_gone == '1' and redis.call('HEXISTS', run, 'spec') == 1 then return end
redis.call('DEL', run)
unindex(id)
if batch then redis.call('SREM', batch, id) end
