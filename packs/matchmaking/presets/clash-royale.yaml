name: clash-royale
description: Battle logs from Clash Royale's API. Two players' logs list the same battle from each side.
recognise: [battleTime, team.crowns, opponent.crowns]
rows: |
  . as $game
  | ([.team[].tag, .opponent[].tag] | sort | join("")) as $everyone
  | (.team, .opponent)
  | (map(.tag) | sort | join(" ")) as $team
  | .[]
  | {
      match_id: "\($game.battleTime) \($everyone)",
      played_at: $game.battleTime,
      player: .tag,
      name: .name,
      team: $team,
      score: .crowns,
      rating_before: .startingTrophies,
      mode: $game.type
    }
map:
  score: score
  stats: ""
