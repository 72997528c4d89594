-- Redis runs Lua 5.1, and gives a script these.
std = "lua51"
read_globals = { "redis", "KEYS", "ARGV" }

-- `shared.lua` is put in front of the scripts that call its functions.
files["**/shared.lua"] = { ignore = { "211/note_uses", "211/unindex" } }
for _, name in ipairs({ "as_holder", "put_output", "remove", "trim" }) do
  files["**/" .. name .. ".lua"] = { read_globals = { "note_uses", "unindex" } }
end
