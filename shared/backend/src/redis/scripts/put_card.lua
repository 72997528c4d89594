-- Stores a run's card, unless the run has changed since the card was made.
local run, cards = KEYS[1], KEYS[2]
local id, version, card = ARGV[1], ARGV[2], ARGV[3]

if redis.call('HGET', run, 'version') == version then redis.call('HSET', cards, id, card) end
