use super::*;

const LOG: &str = "\
match_id,team,player,won,team_score,duration_ms,champion,position,map,patch,platform,arm,kills,gold,item_id,season,league
1,a,ann,1,13,90000,Ahri,mid,Rift,14.1,pc,new,5,900,7,3,gold
1,a,bob,1,13,90000,Zed,top,Rift,14.1,ps5,new,2,700,8,3,gold
1,b,cy,0,7,90000,Lux,mid,Rift,14.1,pc,new,1,,9,3,gold
1,b,di,0,7,90000,Ahri,top,Rift,14.1,pc,new,0,400,7,3,gold
2,a,ann,0,9,60000,Lux,top,Abyss,14.10,pc,old,3,500,7,4,iron
2,b,eve,1,13,60000,Zed,top,Abyss,14.10,pc,old,4,800,8,4,iron";

fn labels_of(log: &MatchLog, column: &str, player: &str) -> Vec<String> {
    let labels = log.seat_labels(column).unwrap_or_else(|| panic!("no column {column}"));
    let seats = (0..log.seat_player.len())
        .filter(|&seat| log.players.name(log.seat_player[seat]) == player);
    seats.map(|seat| labels.label(seat).unwrap_or("(empty)").to_owned()).collect()
}

fn stat_names(log: &MatchLog) -> Vec<&str> {
    log.seats.stats.iter().map(|stat| stat.name.as_str()).collect()
}

#[test]
fn any_column_is_found_by_its_field_or_its_own_name() {
    let (log, _) = read(LOG);
    for (column, expected) in [
        ("score", ["13", "9"]),
        ("duration_seconds", ["90", "60"]),
        ("hero", ["Ahri", "Lux"]),
        ("Champion", ["Ahri", "Lux"]),
        ("role", ["mid", "top"]),
        ("map", ["Rift", "Abyss"]),
        ("patch", ["14.1", "14.10"]),
        ("platform", ["pc", "pc"]),
        ("arm", ["new", "old"]),
        ("gold", ["900", "500"]),
        ("season", ["3", "4"]),
        ("LEAGUE", ["gold", "iron"]),
    ] {
        assert_eq!(labels_of(&log, column, "ann"), expected, "{column}");
    }
    assert_eq!(labels_of(&log, "gold", "cy"), ["(empty)"]);
    assert!(log.seat_labels("weather").is_none());
    assert!(log.column_names().contains(&"league".to_owned()));
}

#[test]
fn stats_are_a_players_own_numbers_unless_the_map_names_them() {
    assert_eq!(stat_names(&read(LOG).0), ["kills", "gold"]);
    let (log, _) = try_read(LOG, "stats=kills,season").unwrap();
    assert_eq!(stat_names(&log), ["kills", "season"]);
    assert!(log.seats.kills.is_some());
    let (log, _) = try_read(LOG, "stats=").unwrap();
    assert!(log.seats.stats.is_empty());
    assert_eq!(labels_of(&log, "gold", "ann"), ["900", "500"]);
    assert_refused(LOG, "stats=league", "does not hold numbers");
}

#[test]
fn a_score_that_teammates_do_not_share_is_a_stat() {
    let (log, _) =
        read("match_id,team,player,won,score\n1,a,ann,1,30\n1,a,bob,1,20\n1,b,cy,0,40\n1,b,di,0,5");
    assert_eq!(log.team_score, None);
    assert_eq!(stat_names(&log), ["score"]);
}

#[test]
fn a_row_of_two_sides_gives_scores_and_heroes() {
    let (log, _) = read(
        "winner,loser,winner_score,loser_score,winner_character,loser_character,cup\nann,bob,3,1,Fox,Link,spring",
    );
    assert_eq!(labels_of(&log, "score", "bob"), ["1"]);
    assert_eq!(labels_of(&log, "hero", "bob"), ["Link"]);
    assert_eq!(labels_of(&log, "cup", "bob"), ["spring"]);
    let (log, _) = read("home_team,away_team,home_score,away_score\nLeeds,York,2,0");
    assert_eq!(labels_of(&log, "score", "Leeds"), ["2"]);
}

#[test]
fn a_selection_keeps_every_column() {
    let (log, _) = read(LOG);
    let second = log.select(&[1]);
    assert_eq!(results(&second), "b:eve > a:ann");
    assert_eq!(second.players.len(), 2);
    for column in log.column_names() {
        assert_eq!(
            labels_of(&second, &column, "ann"),
            labels_of(&log, &column, "ann")[1..],
            "{column}"
        );
    }
}
