# One channel's messages.csv, from the data package that Discord sends to a user.
name: discord-package-csv
syntax: table
recognise: [ID, Timestamp, Contents, Attachments]
key: [ID]
text: [Contents]
markup: discord
