name: online-go
description: Games from Online-Go's API. Its ratings are today's, so they are not used.
recognise: [black_lost, white_lost, players.black, players.white]
not_played: |
  if .annulled or .outcome == "Cancellation" then "annulled"
  elif .black_lost and .white_lost then "no winner"
  elif (.black_lost or .white_lost | not) and (.outcome // "") == "" then "no winner"
  else null end
rows: |
  . as $game
  | ("black", "white") as $side
  | map_values(scalars) + {
      match_id: .id,
      played_at: (.started // .ended),
      player: (.players[$side] | .id // .username),
      username: .players[$side].username,
      team: $side,
      rank: (if $game[$side + "_lost"] then 2 else 1 end),
      mode: (if .width then "\(.width)x\(.height)" else null end)
    }
map:
  stats: ""
