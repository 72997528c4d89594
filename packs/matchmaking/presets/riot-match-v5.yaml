name: riot-match-v5
description: League of Legends matches from Riot's match-v5 API, Arena included.
recognise: [metadata.matchId, info.participants.puuid, info.participants.win]
not_played: |
  if any(.info.participants[]; .gameEndedInEarlySurrender) then "remake"
  elif .info.endOfGameResult // "" | startswith("Abort") then "annulled"
  elif any(.info.participants[]; .win or .subteamPlacement > 0) | not then "no winner"
  else null end
rows: |
  .metadata.matchId as $id
  | (.info | map_values(scalars)) as $game
  | any(.info.participants[]; .playerSubteamId > 0) as $is_arena
  | .info.participants[]
  | $game + map_values(scalars) + {
      match_id: $id,
      played_at: ($game.gameStartTimestamp // $game.gameCreation),
      player: (if .puuid == "BOT" then null else .puuid end),
      team: (if $is_arena then "pair \(.playerSubteamId)" else .teamId end),
      rank: (if $is_arena then .subteamPlacement // .placement elif .win then 1 else 2 end),
      hero: (.championName // .championId),
      role: .teamPosition,
      patch: ($game.gameVersion // "" | split(".")[:2] | join(".")),
      duration_seconds: ($game.gameDuration | if . > 20000 then . / 1000 else . end)
    }
map:
  player_case: exact
  stats: kills,deaths,assists,goldEarned,totalDamageDealtToChampions,totalMinionsKilled,visionScore
