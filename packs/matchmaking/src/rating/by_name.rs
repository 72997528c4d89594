//! Replays a log through the API that a game server uses.

use questline_rating::{Error, Match, Model, Outcome, Ratings, Seat, Team};

use crate::match_log::{Category, MatchLog};

/// Returns each team's forecast, and the ratings after the last match.
pub(crate) fn replay_by_name(log: &MatchLog, model: &Model) -> Result<(Vec<f64>, Ratings), Error> {
    let mut ratings = Ratings::new(model.clone())?;
    let mut chances = Vec::with_capacity(log.team_rank.len());
    for match_index in 0..log.match_count() {
        let game = before(log, match_index);
        chances.extend(ratings.predict(&game)?);
        ratings.update(&game, &after(log, match_index, model))?;
    }
    Ok((chances, ratings))
}

fn before(log: &MatchLog, match_index: usize) -> Match {
    let mut game = Match::new(log.played_at[match_index], Vec::new());
    game.mode = label(&log.mode, match_index);
    game.map = label(&log.map, match_index);
    for team_index in log.teams_of(match_index) {
        let mut team = Team::default();
        team.side = log.team_labels.name(log.team_label[team_index]).into();
        for index in log.seats_of(team_index) {
            let mut seat = Seat::new(log.players.name(log.seat_player[index]));
            seat.role = label(&log.seats.role, index);
            seat.in_party = log.seats.party_size.as_ref().is_some_and(|sizes| sizes[index] > 1);
            seat.logged_rating = log.seats.rating_before.as_ref().map(|ratings| ratings[index]);
            team.seats.push(seat);
        }
        game.teams.push(team);
    }
    game
}

fn after(log: &MatchLog, match_index: usize, model: &Model) -> Outcome {
    let teams = log.teams_of(match_index);
    let mut outcome = Outcome::ranked(&log.team_rank[teams.clone()]);
    if let Some(scores) = &log.team_score {
        outcome.scores = scores[teams].into();
    }
    outcome.duration_seconds =
        log.duration_seconds.as_ref().map(|durations| durations[match_index]);
    for stat in &log.seats.stats {
        if model.performance.stats.iter().any(|used| used.name == stat.name) {
            for seat in log.seats_of_match(match_index) {
                outcome.set_stat(
                    log.players.name(log.seat_player[seat]),
                    &stat.name,
                    stat.values[seat],
                );
            }
        }
    }
    outcome
}

fn label(column: &Option<Category>, row: usize) -> Option<String> {
    let column = column.as_ref().filter(|column| column.ids[row] != Category::MISSING)?;
    Some(column.names.name(column.ids[row]).into())
}
