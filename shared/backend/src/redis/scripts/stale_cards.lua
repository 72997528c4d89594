-- Reads a range of runs. Returns its length, and the runs with no card, or retired with a card that says running.
local runs, cards, due = KEYS[1], KEYS[2], KEYS[3]
local first, last, running = ARGV[1], ARGV[2], ARGV[3]

local ids = redis.call('ZRANGE', runs, first, last)
if #ids == 0 then return {0, {}} end
local stale = {}
for at, card in ipairs(redis.call('HMGET', cards, unpack(ids))) do
  if not card or (string.sub(card, 1, 1) == running and not redis.call('ZSCORE', due, ids[at])) then
    stale[#stale + 1] = ids[at]
  end
end
return {#ids, stale}
