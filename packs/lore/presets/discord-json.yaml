# A channel, exported as JSON by DiscordChatExporter.
name: discord-json
syntax: json
recognise: [/channel, /messages, messages/content]
key: [messages/id]
title: [embeds/title]
speaker: [messages/author]
text: [messages/content, embeds/description, fields/value]
ignore: [/guild, /channel]
skip_when:
  type: [ChannelPinnedMessage, "Channel*Change", GuildMemberJoin, ThreadCreated, "Recipient*", Call]
markup: discord
