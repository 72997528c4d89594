name: ballchasing
description: Rocket League replays from ballchasing.com, whose lists leave out a score of 0.
recognise: [blue.players.id.platform, orange.players.id.platform]
rows: |
  . as $game
  | ("blue", "orange") as $side
  | $game[$side] as $team
  | $team.players[]?
  | ($game | map_values(scalars)) + {
      match_id: ($game.match_guid // $game.id),
      played_at: $game.date,
      player: (.id.id // .name),
      name: .name,
      team: $side,
      score: ($team.stats.core.goals // $team.goals // 0),
      mode: $game.playlist_id
    }
map:
  score: score
  stats: ""
