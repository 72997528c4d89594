name: dota-match
description: Dota 2 matches from Steam's Web API or OpenDota.
recognise: [radiant_win, players.player_slot]
not_played: if .radiant_win == null then "no winner" else null end
rows: |
  map_values(scalars) as $game
  | .players[]
  | (.player_slot < 128) as $is_radiant
  | $game + map_values(scalars) + {
      played_at: $game.start_time,
      player: .account_id,
      team: (if $is_radiant then "radiant" else "dire" end),
      won: ($game.radiant_win == $is_radiant),
      score: (if $is_radiant then $game.radiant_score else $game.dire_score end),
      hero: .hero_id
    }
map:
  player_case: exact
  stats: kills,deaths,assists,gold_per_min,xp_per_min,last_hits,hero_damage,tower_damage,net_worth
