# Godot's translation table. It imports no column that starts with _.
name: godot-csv
syntax: table
recognise: [keys]
key: [keys]
ignore: ["_*", "?context"]
