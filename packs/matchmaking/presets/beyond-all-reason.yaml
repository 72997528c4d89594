name: beyond-all-reason
description: Replays from Beyond All Reason's API. A bot counts as a player with no name.
recognise: [AllyTeams.Players, AllyTeams.winningTeam]
not_played: if any(.AllyTeams[]; .winningTeam) then null else "no winner" end
rows: |
  . as $game
  | .AllyTeams | to_entries[] | .key as $side | .value as $team
  | ($team.Players[], ($team.AIs[]? | {faction}))
  | ($game | map_values(scalars)) + {
      match_id: $game.id,
      played_at: $game.startTime,
      player: (.userId // .name),
      name: .name,
      team: $side,
      won: $team.winningTeam,
      rating_before: ((.skill | tostring | ltrimstr("[") | rtrimstr("]") | tonumber)? // null),
      hero: .faction,
      map: $game.Map.scriptName,
      mode: $game.preset
    }
