# A channel, exported as CSV by DiscordChatExporter.
name: discord-csv
syntax: table
recognise: [AuthorID, Author, Content]
speaker: [Author]
text: [Content]
markup: discord
