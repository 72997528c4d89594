name: relic
description: Match histories from Relic's community API, as for Age of Empires and Company of Heroes.
recognise: [matchhistoryreportresults, matchtype_id]
not_played: if any(.matchhistoryreportresults[]; .resulttype == 1) then null else "no winner" end
rows: |
  . as $game
  | .matchhistoryreportresults[]
  | .profile_id as $player
  | ([$game.matchhistorymember[]? | select(.profile_id == $player)][0]) as $member
  | ($game | map_values(scalars)) + {
      match_id: $game.id,
      played_at: $game.startgametime,
      player: $player,
      team: .teamid,
      won: (if .resulttype == 1 then true elif .resulttype == 0 then false else null end),
      rating_before: $member.oldrating,
      hero: (.civilization_id // .race_id),
      mode: $game.matchtype_id,
      duration_seconds: (($game.completiontime - $game.startgametime)? // null)
    }
