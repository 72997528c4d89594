name: halo-infinite
description: Halo Infinite's match stats. An outcome of 1 is a tie, 2 a win, 3 a loss, and 4 did not finish.
recognise: [MatchId, Players.LastTeamId, Teams.Outcome]
not_played: if any(.Teams[]; .Outcome == 1 or .Outcome == 2) then null else "no winner" end
rows: |
  . as $game
  | .Players[]
  | .LastTeamId as $team
  | {
      match_id: $game.MatchId,
      played_at: $game.MatchInfo.StartTime,
      player: .PlayerId,
      team: $team,
      rank: [$game.Teams[] | select(.TeamId == $team) | .Rank][0],
      quit: (.Outcome == 4)
    }
