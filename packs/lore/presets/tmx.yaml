# A translation memory.
name: tmx
syntax: xml
recognise: [/tmx]
key: [tu/tuid]
text: [seg]
