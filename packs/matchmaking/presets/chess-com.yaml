name: chess-com
description: Games from Chess.com's API. Its ratings are from after the game, so they are not used.
recognise: [end_time, white.result, black.result, white.username]
rows: |
  . as $game
  | ("white", "black") as $side
  | {
      match_id: (.uuid // .url),
      played_at: .end_time,
      player: .[$side].username,
      team: $side,
      won: (if .[$side].result == "win" then "win" elif any(.white, .black; .result == "win") then "loss" else "draw" end),
      mode: .time_class,
      rated: .rated,
      rules: .rules
    }
