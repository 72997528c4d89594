# The dialogue.tab that Ren'Py's Extract Dialogue writes.
name: renpy-dialogue
syntax: table
recognise: [Identifier, Character, Dialogue, Filename]
key: [Identifier]
speaker: [Character]
text: [Dialogue]
