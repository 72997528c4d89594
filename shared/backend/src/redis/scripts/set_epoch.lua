-- Records the bus's epoch. It is a script so that a router can start on a full Redis.
redis.call('SET', KEYS[1], ARGV[1])
