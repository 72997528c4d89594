name: pandascore
description: Esports matches from PandaScore's API. The teams compete.
recognise: [opponents.opponent, winner_id, forfeit]
not_played: |
  if .forfeit then "forfeit"
  elif .status == "canceled" then "annulled"
  elif .winner_id == null and (.draw | not) then "no winner"
  else null end
rows: |
  . as $game
  | .opponents[].opponent
  | {
      match_id: $game.id,
      played_at: ($game.begin_at // $game.scheduled_at),
      player: .id,
      name: .name,
      won: (if $game.draw then "draw" elif .id == $game.winner_id then "win" else "loss" end)
    }
