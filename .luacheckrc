-- Redis runs Lua 5.1, and gives a script these.
std = "lua51"
read_globals = { "redis", "KEYS", "ARGV" }
