name: pgn
description: Chess games by their PGN tags. The players compete, and not their teams.
recognise: [Event, White, Black, Result]
map:
  team_a: White
  team_b: Black
  result: Result
  roster_separator: none
