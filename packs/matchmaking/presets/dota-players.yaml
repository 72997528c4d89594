name: dota-players
description: Dota 2 tables with one row a player, in which a slot below 128 is Radiant.
recognise: [radiant_win, player_slot]
rows: |
  . + {team: (if .player_slot == null then null elif (.player_slot | tonumber) < 128 then "radiant" else "dire" end)}
