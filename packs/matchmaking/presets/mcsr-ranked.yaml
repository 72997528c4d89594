name: mcsr-ranked
description: Matches from MCSR Ranked's API. There a forfeit is a loss in a race that was run.
recognise: [players.uuid, result.uuid, forfeited]
not_played: if .decayed then "annulled" else null end
rows: |
  . as $game
  | .players[]
  | .uuid as $player
  | {
      match_id: $game.id,
      played_at: $game.date,
      player: $player,
      nickname: .nickname,
      won: (if $game.result.uuid == null then "draw" elif $game.result.uuid == $player then "win" else "loss" end),
      rating_before: [$game.changes[]? | select(.uuid == $player) | .eloRate][0],
      mode: $game.type
    }
