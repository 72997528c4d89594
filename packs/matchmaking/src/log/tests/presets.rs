//! The presets that have no folder among the cases.

use super::*;

/// A preset's name, a match in its source's shape, and the result.
const MATCHES: [(&str, &str, &str); 9] = [
    (
        "riot-match-v4",
        r#"{"gameId":1,"gameDuration":900,"participants":[{"participantId":1,"teamId":100,"stats":{"win":false}},
        {"participantId":2,"teamId":200,"stats":{"win":true}}],"participantIdentities":[
        {"participantId":2,"player":{"accountId":"ann"}},{"participantId":1,"player":{"accountId":"bob"}}]}"#,
        "200:ann > 100:bob",
    ),
    (
        "ballchasing",
        r#"{"list":[{"id":"r","blue":{"players":[{"id":{"platform":"steam","id":"bob"},"score":900}]},
        "orange":{"goals":1,"players":[{"id":{"platform":"steam","id":"ann"},"score":100}]}}]}"#,
        "orange:ann > blue:bob",
    ),
    (
        "battlefy",
        r#"[{"_id":"a","isBye":false,"top":{"teamID":"bob","winner":false},"bottom":{"teamID":"ann","winner":true}},
        {"_id":"b","isBye":true,"top":{"teamID":"cy","winner":true},"bottom":{}}]"#,
        "ann > bob",
    ),
    (
        "chess-com",
        r#"{"games":[{"url":"u","end_time":1711843200,"white":{"username":"bob","result":"abandoned"},
        "black":{"username":"ann","result":"win"}}]}"#,
        "black:ann > white:bob",
    ),
    (
        "clash-royale",
        r#"[{"battleTime":"20240331T120000.000Z","team":[{"tag":"bob","crowns":0}],"opponent":[{"tag":"ann","crowns":1}]},
        {"battleTime":"20240331T120000.000Z","team":[{"tag":"ann","crowns":1}],"opponent":[{"tag":"bob","crowns":0}]}]"#,
        "ann > bob",
    ),
    (
        "halo-infinite",
        r#"{"MatchId":"h","Teams":[{"TeamId":0,"Outcome":3,"Rank":2},{"TeamId":1,"Outcome":2,"Rank":1}],
        "Players":[{"PlayerId":"bob","LastTeamId":0,"Rank":1},{"PlayerId":"ann","LastTeamId":1,"Rank":2}]}"#,
        "1:ann > 0:bob",
    ),
    (
        "mcsr-ranked",
        r#"{"data":[{"id":1,"forfeited":true,"players":[{"uuid":"bob"},{"uuid":"ann"}],"result":{"uuid":"ann"}}]}"#,
        "ann > bob",
    ),
    (
        "pandascore",
        r#"[{"id":1,"forfeit":false,"winner_id":7,"opponents":[{"opponent":{"id":8}},{"opponent":{"id":7}}]},
        {"id":2,"forfeit":true,"winner_id":8,"opponents":[{"opponent":{"id":8}},{"opponent":{"id":7}}]}]"#,
        "7 > 8",
    ),
    (
        "pubg",
        r#"{"data":{"id":"m","attributes":{},"relationships":{"rosters":{}}},"included":[
        {"type":"participant","id":"p","attributes":{"stats":{"playerId":"bob","winPlace":2}}},
        {"type":"participant","id":"q","attributes":{"stats":{"playerId":"ann","winPlace":1}}},
        {"type":"roster","attributes":{"stats":{"rank":2,"teamId":4}},"relationships":{"participants":{"data":[{"id":"p"}]}}},
        {"type":"roster","attributes":{"stats":{"rank":1,"teamId":9}},"relationships":{"participants":{"data":[{"id":"q"}]}}}]}"#,
        "9:ann > 4:bob",
    ),
];

#[test]
fn each_source_is_recognised_and_read() {
    assert_results(&MATCHES.map(|(_, content, expected)| (content, "", expected)));
    for (name, content, _) in MATCHES {
        assert_eq!(read(content).1.presets, [name]);
    }
}
