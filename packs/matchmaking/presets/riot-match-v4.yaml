name: riot-match-v4
description: League of Legends matches from Riot's older API, which names players apart from their results.
recognise: [gameId, participantIdentities.player, participants.stats.win]
not_played: |
  if any(.participants[]; .stats.gameEndedInEarlySurrender) or (.gameDuration // 300) < 300 then "remake"
  else null end
rows: |
  . as $game
  | .participants[]
  | .participantId as $seat
  | ([$game.participantIdentities[] | select(.participantId == $seat)][0].player) as $player
  | ($game | map_values(scalars)) + (.stats | map_values(scalars)) + {
      match_id: $game.gameId,
      played_at: $game.gameCreation,
      player: ($player.puuid // $player.currentAccountId // $player.accountId // $player.summonerName),
      team: .teamId,
      won: .stats.win,
      hero: .championId
    }
map:
  player_case: exact
  stats: kills,deaths,assists,goldEarned,totalDamageDealtToChampions,totalMinionsKilled,visionScore
