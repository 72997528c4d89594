# Sources for both packs. docs/crawler.md describes each field.
# A paper source also searches for the gaps that runs flag. `url` replaces any service's address.
sources:
  - { name: arxiv-matchmaking, kind: arxiv, pack: matchmaking, schedule: "0 3 * * *", query: matchmaking game }
  - { name: crossref-ratings, kind: crossref, pack: matchmaking, schedule: "10 3 * * 1", query: player skill rating }
  - name: openalex-matchmaking
    kind: openalex
    pack: matchmaking
    schedule: "20 3 * * 1"
    query: multiplayer matchmaking
    key_variable: OPENALEX_API_KEY
  - name: scholar-smurfing
    kind: semantic_scholar
    pack: matchmaking
    schedule: "30 3 * * 1"
    query: smurfing online games
    key_variable: SEMANTIC_SCHOLAR_API_KEY
  - { name: dota-2-news, kind: steam, pack: matchmaking, schedule: "0 */6 * * *", appid: 570, title: Dota 2, limit: 50 }
  - { name: games-press, kind: feed, pack: matchmaking, schedule: "15 */6 * * *", url: "https://www.rockpapershotgun.com/feed" }

  - { name: arxiv-ciphers, kind: arxiv, pack: lore, schedule: "40 3 * * *", query: classical cipher }
  - { name: crossref-lore, kind: crossref, pack: lore, schedule: "50 3 * * 1", query: video game lore fandom }
  # Mirror your own game's wiki, then pass the folder to --corpus.
  # - { name: my-wiki, kind: mediawiki, pack: lore, schedule: "0 4 * * *", url: "https://wiki.example.org/w/api.php", corpus: corpora/my-wiki }
