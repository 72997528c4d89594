#!lua flags=allow-oom
-- The start of each script that finishes or deletes accepted work. Such a script may write past `maxmemory`.

-- Notes the blobs that a run's outputs refer to. `blobs` holds 16 digits of each one's hash.
local function note_uses(uses, used, id, blobs)
  local all = redis.call('HGET', used, id) or ''
  for at = 1, #blobs, 16 do
    local blob = string.sub(blobs, at, at + 15)
    if redis.call('ZADD', uses, 0, blob .. id) == 1 then all = all .. blob end
  end
  redis.call('HSET', used, id, all)
end

-- Drops a run from its shard's indexes, which are the first seven keys.
local function unindex(id)
  local cards, uses, used = KEYS[5], KEYS[6], KEYS[7]
  for index = 1, 4 do redis.call('ZREM', KEYS[index], id) end
  redis.call('HDEL', cards, id)
  local blobs = redis.call('HGET', used, id)
  if not blobs then return end
  for at = 1, #blobs, 16 do redis.call('ZREM', uses, string.sub(blobs, at, at + 15) .. id) end
  redis.call('HDEL', used, id)
end

