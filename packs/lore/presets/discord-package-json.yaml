# One channel's messages.json, from the data package that Discord sends to a user.
name: discord-package-json
syntax: json
recognise: [/ID, /Timestamp, /Contents, /Attachments]
key: [/ID]
text: [/Contents]
markup: discord
