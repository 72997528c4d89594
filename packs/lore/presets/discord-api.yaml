# Messages as Discord's API returns them.
name: discord-api
syntax: json
recognise: [/channel_id, /content, /author]
key: [/id]
title: [embeds/title]
speaker: [/author]
text: [/content, embeds/description, fields/value]
ignore: [referenced_message]
markup: discord
