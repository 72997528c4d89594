name: challonge
description: Matches from Challonge's v1 API, where a negative score is a disqualification.
recognise: [player1_id, player2_id, winner_id, scores_csv]
not_played: |
  if (.forfeited | tostring | ascii_downcase) == "true" then "forfeit"
  elif .scores_csv // "" | startswith("-") or contains("--") or contains(",-") then "forfeit"
  elif .winner_id == null and .state != "complete" then "no winner"
  else null end
rows: |
  . as $game
  | ("player1", "player2") as $side
  | $game[$side + "_id"] as $player
  | map_values(scalars) + {
      match_id: .id,
      played_at: (.completed_at // .started_at // .updated_at),
      player: $player,
      team: $side,
      won: (if .winner_id == null then "draw" elif .winner_id == $player then "win" else "loss" end)
    }
map:
  stats: ""
