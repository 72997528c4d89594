-- Grants a lease on one dispatch of a step, and returns the run with the outputs named last.
local run = KEYS[1]
local slot_field, outcome_field, dispatch, token, length, lost = ARGV[1], ARGV[2], ARGV[3], ARGV[4], ARGV[5], ARGV[6]

local found = redis.call('HMGET', run, slot_field, outcome_field, 'spec', 'state', unpack(ARGV, 7))
local slot, outcome, spec = found[1], found[2], found[3]
if not spec then return {'missing'} end
if not slot or outcome then return {'over'} end
local open, holder, expiry = string.match(slot, '(%S+) (%S+) (%S+)')
if open ~= dispatch then return {'over'} end

-- Redis's own clock, so that workers' clocks do not matter.
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
if holder ~= '-' and holder ~= token then
  if tonumber(expiry) > now then return {'held', string.format('%d', expiry - now)} end
  redis.call('HSET', run, slot_field, dispatch .. ' - 0', outcome_field, lost)
  return {'over'}
end
redis.call('HSET', run, slot_field, string.format('%s %s %d', dispatch, token, now + length))
return {'granted', unpack(found, 3)}
