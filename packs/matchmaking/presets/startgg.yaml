name: startgg
description: Sets from start.gg's GraphQL API. Players are used where the query asks for them, and else entrants.
recognise: [winnerId, slots.entrant]
not_played: |
  if .displayScore == "DQ" or any(.slots[]; .standing.stats.score.value == -1) then "forfeit"
  elif .winnerId == null then "no winner"
  elif any(.slots[]; .entrant == null) then "walkover"
  else null end
rows: |
  . as $set
  | .slots | to_entries[] | .key as $slot | .value
  | .entrant as $entrant
  | ([$entrant.participants[]?.player.id | values] | if length > 0 then .[] else $entrant.id end) as $player
  | ($set | map_values(scalars)) + {
      match_id: $set.id,
      played_at: ($set.completedAt // $set.startedAt),
      player: $player,
      entrant_name: $entrant.name,
      team: "slot \($slot + 1)",
      won: (($entrant.id | tostring) == ($set.winnerId | tostring)),
      score: .standing.stats.score.value
    }
map:
  stats: ""
