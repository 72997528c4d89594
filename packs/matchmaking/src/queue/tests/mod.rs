mod closed_form;
mod game;

use questline_core::monitor::Unwatched;
use serde_json::{Value, json};

use self::game::{DUELS, Game, Records};
use super::*;
use crate::estimate::Estimate;
use crate::match_log::TimePrecision;
use crate::simulate::{Columns, Ladder};
use crate::skill_history::SkillHistory;
use crate::tickets::{TicketOutcome, Tickets};

fn findings(records: &Records, with_tickets: bool, settings: &QueueSettings) -> QueueFindings {
    let tickets = with_tickets.then_some(&records.tickets);
    analyse(&records.log, &records.history, tickets, settings, &Unwatched).unwrap()
}

fn simulation(records: &Records, with_tickets: bool) -> Simulation {
    findings(records, with_tickets, &QueueSettings::default()).simulation.unwrap()
}

fn linear(start: f64, per_second: f64) -> impl Fn(f64) -> f64 {
    move |waited| start + per_second * waited
}

/// A simulated season, with the true skills in place of a rating model's.
fn season(ladder: Ladder) -> Records {
    let simulated = ladder.simulate().unwrap();
    let log = simulated.log;
    let truth = simulated.truth;
    let history = SkillHistory {
        skill: log.seat_player.iter().map(|&player| truth.skill[player as usize]).collect(),
        deviation: vec![0.0; log.seat_player.len()],
        win_probability: truth
            .first_team_win_probability
            .iter()
            .flat_map(|&p| [p, 1.0 - p])
            .collect(),
    };
    Records { log, history, ..Records::default() }
}

fn logged(simulation: &Simulation, figure: CheckedFigure) -> f64 {
    simulation.checks.iter().find(|check| check.figure == figure).unwrap().logged
}

#[test]
fn logged_waits_give_exact_figures_and_skip_empty_cells() {
    let mut records = season(Ladder { matches: 501, ..Ladder::default() });
    let waits = (1..=1000).map(|wait| wait as f32).chain([f32::NAN, -1.0]);
    records.log.seats.wait_seconds = Some(waits.collect());
    let findings = findings(&records, false, &QueueSettings::default());
    let overall = findings.waits.unwrap().overall;
    assert_eq!((overall.count, overall.mean.value), (1000, 500.5));
    assert_eq!((overall.median.value, overall.p90.value), (500.0, 900.0));
    assert_eq!(findings.p90_wait_seconds, Some(Estimate { value: 900.0, low: 874.0, high: 927.0 }));
}

#[test]
fn abandoned_tickets_are_counted_apart_from_waits() {
    use TicketOutcome::{Abandoned, Matched};
    let tickets = Tickets {
        enqueued_at: (0..100).map(f64::from).collect(),
        wait_seconds: Some([10.0, 10.0, 10.0, 500.0].repeat(25)),
        outcome: Some([Matched, Matched, Matched, Abandoned].repeat(25)),
        ..Tickets::default()
    };
    let records = Records { tickets, ..Records::default() };
    let waits = findings(&records, true, &QueueSettings::default()).waits.unwrap();
    assert_eq!((waits.overall.count, waits.overall.p90.value), (75, 10.0));
    assert_eq!(waits.abandoned_share.unwrap().value, 0.25);
    assert_eq!(waits.past_target_share.unwrap().value, 0.25);
}

#[test]
fn a_slow_region_shows_in_its_segment() {
    let columns = Columns { region: true, ..Columns::default() };
    let mut records = season(Ladder { matches: 500, regions: 2, columns, ..Ladder::default() });
    let regions = &records.log.seats.region.as_ref().unwrap().ids;
    records.log.seats.wait_seconds =
        Some(regions.iter().map(|&id| [20.0, 200.0][id as usize]).collect());
    let segments = findings(&records, false, &QueueSettings::default()).waits.unwrap().segments;
    let regions = segments.iter().filter(|segment| segment.kind == SegmentKind::Region);
    let p90s: Vec<_> =
        regions.map(|region| (region.label.as_str(), region.waits.p90.value)).collect();
    assert_eq!(p90s, [("region-1", 20.0), ("region-2", 200.0)]);
}

/// Prints the table of docs/queue.md.
#[test]
fn another_matchmaker_is_imitated_and_gains_what_was_predicted() {
    let fives = Game { team_size: 5, players_per_minute: 40.0, ..DUELS };
    let games = [
        ("1v1, loose", DUELS, linear(300.0, 10.0)),
        ("1v1, strict", Game { players_per_minute: 3.0, ..DUELS }, linear(20.0, 0.5)),
        (
            "1v1, daily waves, 5 s tick",
            Game { daily_swing: 0.7, tick_seconds: 5.0, ..DUELS },
            linear(50.0, 3.0),
        ),
        ("5v5, loose", fives, linear(400.0, 10.0)),
        ("5v5, strict, impatient", Game { longest_patience: 600.0, ..fives }, linear(50.0, 1.0)),
    ];
    let mut failed = Vec::new();
    for (name, game, band) in games {
        let simulation = simulation(&game.run(band), true);
        let Recommendation { policy, outcome, .. } = &simulation.recommendation;
        let adopted = self::simulation(&game.run(|waited| policy.step_at(waited).skill_band), true);
        let current = simulation.current.outcome;
        let pairs = [
            (current.p90_wait, logged(&simulation, CheckedFigure::P90Wait)),
            (outcome.p90_wait, logged(&adopted, CheckedFigure::P90Wait)),
            (current.skill_range, logged(&simulation, CheckedFigure::SkillRange)),
            (outcome.skill_range, logged(&adopted, CheckedFigure::SkillRange)),
        ];
        println!(
            "| {name} | {} |",
            pairs.map(|(ours, real)| format!("{ours:.0} / {real:.0}")).join(" | ")
        );
        let is_measured = simulation.inputs.players_per_minute.basis == Basis::Measured;
        let is_near = pairs.iter().all(|(ours, real)| (ours / real - 1.0).abs() < 0.25);
        failed.extend((!(simulation.reproduces_log && is_measured && is_near)).then_some(name));
    }
    assert_eq!(failed, [""; 0]);
}

#[test]
fn the_rate_is_fitted_when_the_log_is_a_sample_of_the_game() {
    let mut records = DUELS.run(linear(50.0, 3.0));
    records.log.played_at.iter_mut().for_each(|at| *at *= 50);
    let simulation = simulation(&records, false);
    let rate = simulation.inputs.players_per_minute;
    assert!(rate.basis == Basis::Fitted && (4.0..9.0).contains(&rate.value), "{rate:?}");
    // A free rate leaves the pace of widening loose, and with it the tail of wide matches.
    let mut checks = simulation.checks.iter();
    let agree = checks.all(|check| check.agrees || check.figure == CheckedFigure::LopsidedShare);
    assert!(agree, "{:?}", simulation.checks);
}

#[test]
fn without_waits_the_rate_is_the_logs_own() {
    let mut records = DUELS.run(linear(50.0, 3.0));
    records.log.seats.wait_seconds = None;
    for precision in [TimePrecision::Time, TimePrecision::Day] {
        records.log.time_precision = precision;
        let Simulation { inputs, recommendation, .. } = simulation(&records, false);
        let rate = inputs.players_per_minute;
        assert!(rate.basis == Basis::Measured && (rate.value - 6.0).abs() < 0.3, "{rate:?}");
        assert!(!recommendation.worth_changing);
    }
}

#[test]
fn a_stated_rate_is_used_even_when_waits_are_logged() {
    let settings = QueueSettings { players_per_minute: Some(12.0), ..QueueSettings::default() };
    let simulation = findings(&DUELS.run(linear(50.0, 3.0)), false, &settings).simulation.unwrap();
    assert_eq!(simulation.inputs.players_per_minute, Input { value: 12.0, basis: Basis::Supplied });
}

#[test]
fn a_queue_too_thin_for_the_limit_is_told_the_arrivals_that_would_do() {
    let thin = Game { players_per_minute: 0.8, ..DUELS };
    let shortfall = simulation(&thin.run(linear(600.0, 10.0)), true).shortfall.unwrap();
    let players_per_minute = shortfall.busier_queue.unwrap().players_per_minute;

    // The other matchmaker, given that many players and the policy advised for them, keeps the promise.
    let busier = Game { players_per_minute, ..DUELS };
    let advised = simulation(&busier.run(linear(600.0, 10.0)), true);
    let policy = advised.recommendation.policy;
    let adopted = simulation(&busier.run(|waited| policy.step_at(waited).skill_band), true);
    assert_eq!(advised.shortfall, None);
    assert!(logged(&adopted, CheckedFigure::LopsidedShare) <= 0.2);
    assert!(logged(&adopted, CheckedFigure::P90Wait) <= 120.0);
}

#[test]
fn unsure_ratings_are_named_as_the_cause_when_no_crowd_would_do() {
    let mut records = DUELS.run(linear(50.0, 3.0));
    records.history.deviation.fill(150.0);
    let shortfall = simulation(&records, true).shortfall.unwrap();
    assert!(shortfall.share_at_equal_ratings > 0.2 && shortfall.busier_queue.is_none());
}

#[test]
fn tickets_alone_give_the_rate_the_skills_and_the_setup_time() {
    let mut tickets = DUELS.run(linear(50.0, 3.0)).tickets;
    tickets.wait_seconds.iter_mut().flatten().for_each(|wait| *wait += 20.0);
    let mut records = Records { tickets, ..Records::default() };
    let Simulation { inputs, reproduces_log, checks, .. } = simulation(&records, true);
    assert!(reproduces_log, "{checks:?}");
    assert!((inputs.setup_seconds.value - 20.0).abs() < 0.5, "{inputs:?}");
    assert_eq!(inputs.skill_spread.basis, Basis::Measured);

    records.tickets.wait_seconds = None;
    let rate = simulation(&records, true).inputs.players_per_minute;
    assert!(rate.basis == Basis::Measured && (rate.value - 6.0).abs() < 0.2, "{rate:?}");
}

#[test]
fn waits_that_no_queue_gives_are_not_called_reproduced() {
    let mut records = season(Ladder { matches: 1000, ..Ladder::default() });
    records.log.seats.wait_seconds = Some([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 900.0].repeat(250));
    assert!(!simulation(&records, false).reproduces_log);
}

#[test]
fn without_waits_every_rate_is_stated_as_assumed_or_supplied() {
    let assumed = findings(&Records::default(), false, &QueueSettings::default());
    let simulation = assumed.simulation.unwrap();
    assert_eq!((assumed.p90_wait_seconds, simulation.reproduces_log), (None, false));
    assert_eq!(simulation.inputs.players_per_minute, Input { value: 20.0, basis: Basis::Assumed });

    let settings = QueueSettings { players_per_minute: Some(0.3), ..QueueSettings::default() };
    let thin = findings(&Records::default(), false, &settings).simulation.unwrap();
    assert_eq!(thin.inputs.players_per_minute.basis, Basis::Supplied);
    assert!(simulation.recommendation.meets_wait_target && !thin.recommendation.meets_wait_target);
}

#[test]
fn the_recommended_point_of_the_frontier_is_exported() {
    let ladder = Ladder {
        matches: 2000,
        team_size: 5,
        party_share: 0.4,
        regions: 3,
        columns: Columns::ALL,
        ..Ladder::default()
    };
    let settings = QueueSettings { backfill: true, ..QueueSettings::default() };
    let records = season(ladder);
    let simulation = findings(&records, false, &settings).simulation.unwrap();
    let frontier = &simulation.frontier;
    assert!(frontier.len() >= 4 && frontier.is_sorted_by_key(|point| point.outcome.p90_wait));
    assert!(frontier[0].outcome.skill_range > frontier[frontier.len() - 1].outcome.skill_range);
    let chosen: Vec<_> = frontier.iter().filter(|point| point.recommended).collect();
    let [chosen] = chosen[..] else { panic!("{chosen:?}") };
    let band = chosen.start_band;
    let step = chosen.step_seconds;

    let table = simulation.recommendation.policy.widening_table_csv();
    let rows: Vec<_> = table.lines().collect();
    assert_eq!(
        [rows[1], rows[6]],
        [format!("0,{band},false"), format!("{},{},true", 5.0 * step, 8.0 * band)]
    );
    let rules: Value = serde_json::from_str(&simulation.flexmatch_rule_set()).unwrap();
    assert_eq!(
        rules["teams"],
        json!([{"name": "team", "minPlayers": 5, "maxPlayers": 5, "quantity": 2}])
    );
    assert_eq!(rules["rules"][0]["maxDistance"], band);
    assert_eq!(
        rules["expansions"][0]["steps"][1],
        json!({"waitTimeSeconds": 2 * step as u64, "value": 2.0 * band})
    );
    let description = |rule: usize| rules["rules"][rule]["description"].as_str().unwrap();
    let last_step = rules["expansions"][0]["steps"].as_array().unwrap().last().unwrap();
    let timeout = format!("RequestTimeoutSeconds above {},", last_step["waitTimeSeconds"]);
    assert!(description(0).contains(&timeout) && description(2).contains("LatencyInMs"));
    let expansions = rules["expansions"].as_array().unwrap();
    assert_eq!(expansions.len(), 3);
    for (rule, expansion) in rules["rules"].as_array().unwrap().iter().zip(expansions) {
        let (name, property) = expansion["target"].as_str().unwrap().split_once('.').unwrap();
        assert_eq!(name, format!("rules[{}]", rule["name"].as_str().unwrap()));
        assert!(
            rule[property].as_f64().unwrap() < expansion["steps"][0]["value"].as_f64().unwrap()
        );
    }
}

#[test]
fn odd_logs_give_finite_figures() {
    for (matches, team_size, wait) in [(1, 1, 0.0), (40, 1, 0.0), (40, 2, 1e30), (40, 30, 5.0)] {
        let mut records = season(Ladder { matches, team_size, ..Ladder::default() });
        records.log.seats.wait_seconds = Some(vec![wait; records.log.seat_player.len()]);
        let findings = findings(&records, false, &QueueSettings::default());
        // JSON has no infinity and no NaN, so reading it back would fail.
        let text = serde_json::to_string(&findings).unwrap();
        assert!(serde_json::from_str::<QueueFindings>(&text).unwrap().simulation.is_some());
    }
}
