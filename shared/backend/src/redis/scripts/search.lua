-- Filters the cards of a range of runs. Returns its length, the counts, and the first `keep` hits of each standing.
-- After the fixed arguments come the words, and then the titles. `index.rs` gives a card's layout.
local runs, cards = KEYS[1], KEYS[2]
local first, last, keep, order = ARGV[1], ARGV[2], tonumber(ARGV[3]), ARGV[4]
local wanted, dead_only, with_inspections = tonumber(ARGV[5]), ARGV[6] == '1', ARGV[7] == '1'
local pack, batch, last_word = ARGV[8], ARGV[9], 10 + tonumber(ARGV[10])
local byte, find, sub = string.byte, string.find, string.sub
local ZERO, YES = byte('0'), byte('1')

local words = {unpack(ARGV, 11, last_word)}
local titles = #ARGV > last_word and {}
for at = last_word + 1, #ARGV do titles[ARGV[at]] = true end

local function matches(card)
  if pack ~= '' and sub(card, 4, 19) ~= pack then return false end
  if batch ~= '' and sub(card, 20, 35) ~= batch then return false end
  if titles and not titles[sub(card, 36, 67)] then return false end
  for at = 1, #words do
    if not find(card, words[at], 81, true) then return false end
  end
  return true
end

local ids = redis.call('ZRANGE', runs, first, last)
local counts, kept, hits = {0, 0, 0, 0, 0, 0}, {0, 0, 0, 0, 0}, {}
if #ids == 0 then return {0, counts, hits} end
local found = redis.call('HMGET', cards, unpack(ids))
for step = 1, #ids do
  local at = order == 'oldest' and step or #ids + 1 - step
  local card = found[at]
  if card and matches(card) then
    local digit, dead, inspection = byte(card, 1, 3)
    if with_inspections or inspection ~= YES then
      local place = digit - ZERO + 1
      counts[place] = counts[place] + 1
      if dead == YES then counts[6] = counts[6] + 1 end
      local is_wanted = (not wanted or wanted + 1 == place) and (dead == YES or not dead_only)
      if is_wanted and (order == 'title' or kept[place] < keep) then
        kept[place] = kept[place] + 1
        local hit_end = order == 'title' and find(card, '\t', 81, true) - 1 or 80
        hits[#hits + 1] = ids[at] .. sub(card, 1, 1) .. sub(card, 68, hit_end)
      end
    end
  end
end
return {#ids, counts, hits}
