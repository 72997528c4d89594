# An entry of a Patchouli guide book for Minecraft.
name: patchouli
syntax: json
recognise: [/name, /category, /icon, pages/type]
title: [/name]
text: [pages/text, pages/title, pages/link_text, /pages]
