name: faceit
description: Matches from FACEIT's Data API.
recognise: [match_id, teams.faction1, teams.faction2]
not_played: |
  (.status // "" | ascii_downcase) as $status
  | if $status == "cancelled" or $status == "aborted" then "annulled"
    elif .results.winner == null then "no winner"
    else null end
rows: |
  . as $game
  | .teams | to_entries[] | .key as $side
  | (.value.roster // .value.players // .value.roster_v1 // [])[]
  | ($game | map_values(scalars)) + map_values(scalars) + {
      played_at: ($game.started_at // $game.finished_at),
      player: (.player_id // .guid // .nickname),
      team: $side,
      won: ($game.results.winner == $side),
      score: $game.results.score[$side],
      map: $game.voting.map.pick[0],
      version: null,
      duration_seconds: (($game.finished_at - $game.started_at)? // null)
    }
map:
  player_case: exact
  stats: ""
