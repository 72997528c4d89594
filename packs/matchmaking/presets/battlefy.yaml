name: battlefy
description: A bracket's matches from Battlefy. The teams compete.
recognise: [top.teamID, bottom, isBye]
not_played: |
  if .isBye then "walkover"
  elif .top.disqualified or .bottom.disqualified then "forfeit"
  elif .top.winner or .bottom.winner or .isTie | not then "no winner"
  else null end
rows: |
  . as $game
  | (.top, .bottom)
  | {
      match_id: $game._id,
      played_at: ($game.completedAt // $game.updatedAt),
      player: .teamID,
      name: .team.name,
      won: (if $game.isTie then "draw" elif .winner then "win" else "loss" end)
    }
