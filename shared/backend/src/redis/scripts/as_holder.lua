-- Renews, releases or completes a lease, for its holder alone. The fields to set come last, with their values.
local run = KEYS[1]
local slot_field, dispatch, token, action, length = ARGV[1], ARGV[2], ARGV[3], ARGV[4], ARGV[5]

local held = dispatch .. ' ' .. token .. ' '
local slot = redis.call('HGET', run, slot_field)
if not slot or string.sub(slot, 1, #held) ~= held then return 0 end

if action == 'renew' then
  local time = redis.call('TIME')
  local expiry = time[1] * 1000 + math.floor(time[2] / 1000) + length
  redis.call('HSET', run, slot_field, string.format('%s%d', held, expiry), unpack(ARGV, 6))
elseif action == 'release' then
  redis.call('HSET', run, slot_field, dispatch .. ' - 0')
else
  local due, id, due_at, blobs = KEYS[2], ARGV[6], ARGV[7], ARGV[8]
  redis.call('HSET', run, unpack(ARGV, 9))
  if blobs ~= '' then note_uses(KEYS[3], KEYS[4], id, blobs) end
  redis.call('ZADD', due, 'XX', 'LT', due_at, id)
end
return 1
