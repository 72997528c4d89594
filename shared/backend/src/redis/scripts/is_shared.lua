-- Says for each blob whether another run of this shard refers to it.
local uses = KEYS[1]
local id = ARGV[1]

local answers = {}
for at = 2, #ARGV do
  local blob = ARGV[at]
  local users = redis.call('ZRANGEBYLEX', uses, '[' .. blob, '(' .. blob .. '~', 'LIMIT', 0, 2)
  answers[at - 1] = (#users == 2 or (#users == 1 and users[1] ~= blob .. id)) and 1 or 0
end
return answers
