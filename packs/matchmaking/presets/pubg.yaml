name: pubg
description: Matches from PUBG's API, in which each roster lists its participants by reference.
recognise: [data.relationships.rosters, included.attributes.stats.winPlace]
rows: |
  .data as $game
  | ([.included[] | select(.type == "participant") | {key: .id, value: .attributes.stats}] | from_entries) as $players
  | .included[] | select(.type == "roster")
  | .attributes.stats as $roster
  | $players[.relationships.participants.data[].id]
  | map_values(scalars) + {
      match_id: $game.id,
      played_at: $game.attributes.createdAt,
      player: (if .playerId | startswith("ai.") then null else .playerId end),
      team: $roster.teamId,
      rank: $roster.rank,
      mode: $game.attributes.gameMode,
      map: $game.attributes.mapName
    }
map:
  stats: kills,assists,damageDealt
