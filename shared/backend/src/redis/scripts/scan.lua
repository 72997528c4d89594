-- One step of a scan. It is a script so that its key picks the node of a Redis Cluster.
return redis.call('SCAN', ARGV[1], 'MATCH', ARGV[2], 'COUNT', 2000)
