use std::collections::BTreeMap;

use chrono::DateTime;
use questline_core::monitor::Unwatched;
use questline_core::watch::{Brief, Signal, SignalKind, Spell};
use rayon::prelude::*;

use super::metric::Metric;
use super::scope::Scope;
use super::stays::Stays;
use super::window::{date_of, indexes_within};
use super::{history, signals, window};
use crate::arena::{Arena, DAY, Played, Rating, Rules, START};
use crate::comparison::Side;
use crate::match_log::{Category, MatchLog};
use crate::quality::Yardstick;
use crate::thresholds::Thresholds;

const A_DAY: usize = 500;

fn season(seed: u64, days: usize) -> Arena {
    Arena { seed, days, matches: days * A_DAY, players: 1000, drift: 30.0, ..Arena::default() }
}

fn matches_of(log: &MatchLog, days: std::ops::Range<usize>) -> Vec<u32> {
    let times = START + days.start as i64 * DAY..START + days.end as i64 * DAY;
    indexes_within(&log.played_at, |&time| time, &times)
}

/// The rules under which this share of an arena's matches is truly lopsided.
fn rules_for(share: f64, arena: Arena) -> Rules {
    let rules = |choice| Rules { choice, ..arena.rules[0] };
    let (mut loose, mut tight) = (1.0_f64, 40.0_f64);
    for _ in 0..9 {
        let middle = (loose * tight).sqrt();
        let played = Arena { rules: [rules(middle); 2], ..arena }.play();
        let settled = matches_of(&played.log, arena.days / 2..arena.days);
        if played.truth(&settled)[0] > share { loose = middle } else { tight = middle }
    }
    rules((loose * tight).sqrt())
}

fn with_scope<T>(log: &MatchLog, measure: impl FnOnce(&Scope) -> T) -> T {
    let yardstick = Yardstick::fit(log, &Default::default(), &Thresholds::default(), &Unwatched);
    let all = |count: usize| (0..count as u32).collect();
    let chosen = Side {
        label: String::new(),
        matches: all(log.match_count()),
        seats: all(log.seat_player.len()),
    };
    measure(&Scope {
        log,
        yardstick: &yardstick.unwrap(),
        tickets: None,
        chosen,
        stays: Stays::of(log),
    })
}

/// Looks at a log night after night, and keeps its alerts as a router would.
#[derive(Default)]
struct Nights {
    spells: Vec<Spell>,
    limits: BTreeMap<String, f64>,
}

impl Nights {
    /// The signals that are new once the log has this many days.
    fn look(&mut self, whole: &MatchLog, days: usize) -> Vec<Signal> {
        let log = whole.select(&matches_of(whole, 0..days));
        let brief = Brief {
            now: DateTime::from_timestamp(START + 1000 * DAY, 0).unwrap(),
            window_days: 90,
            files: Vec::new(),
            history: None,
            remeasure: false,
            marks: Vec::new(),
            limits: BTreeMap::new(),
            spells: self.spells.clone(),
        };
        let mut found =
            with_scope(&log, |scope| signals::find(scope, &brief, &self.limits, Vec::new()))
                .holding;
        for spell in self.spells.iter_mut().filter(|spell| spell.until.is_none()) {
            match found.iter().position(|signal| *signal == spell.signal) {
                Some(place) => drop(found.remove(place)),
                None => spell.until = Some(date_of(START + (days as i64 - 1) * DAY)),
            }
        }
        self.spells
            .extend(found.iter().map(|signal| Spell { signal: signal.clone(), until: None }));
        found
    }
}

/// 12% lopsided, and 21% on some days.
fn with_rise(arena: Arena, changed_days: [usize; 2]) -> Arena {
    let rules = [0.12, 0.21].map(|share| rules_for(share, Arena { seed: 0, ..arena }));
    Arena { rules, changed_days: Some(changed_days), ..arena }
}

#[test]
fn a_rise_is_raised_once_and_ends_when_it_recovers() {
    let played = with_rise(season(1, 29), [21, 24]).play();
    let mut nights = Nights::default();
    let raised: Vec<_> = [21, 23, 24, 25, 28, 29].map(|days| nights.look(&played.log, days)).into();

    assert!(raised[0].is_empty(), "{raised:?}");
    let [Spell { signal, until }] = &nights.spells[..] else { panic!("{:?}", nights.spells) };
    assert!(raised[1].len() + raised[2].len() == 1 && signal.metric == "lopsided_share");
    assert_eq!(signal.since, date_of(START + 21 * DAY));
    let SignalKind::Moved { change, segment: None } = &signal.kind else { panic!("{signal:?}") };
    assert!((change.difference.low..change.difference.high).contains(&0.09), "{change:?}");
    assert_eq!(*until, Some(date_of(START + 27 * DAY)));
}

#[test]
fn a_change_in_one_region_names_it() {
    let mut log = season(2, 18).play().log;
    let mut region = Category::default();
    let mut waits = log.seats.wait_seconds.take().unwrap();
    for match_index in 0..log.match_count() {
        let name = ["eu", "na", "na", "sea"][match_index % 4];
        for seat in log.seats_of_match(match_index) {
            region.ids.push(region.names.intern(name));
            waits[seat] *= if name == "sea" && match_index >= 16 * A_DAY { 2.0 } else { 1.0 };
        }
    }
    log.seats.region = Some(region);
    log.seats.wait_seconds = Some(waits);

    let raised = Nights::default().look(&log, 18);
    let [Signal { metric, kind: SignalKind::Moved { segment: Some(segment), .. }, .. }] =
        &raised[..]
    else {
        panic!("{raised:?}")
    };
    assert_eq!([metric, &segment.field, &segment.value], ["wait_p90_seconds", "region", "sea"]);
}

#[test]
fn a_quiet_weekday_is_no_collapse_but_a_quiet_weekend_is() {
    let whole = Arena { matches: 16 * 400, ..season(3, 16) }.play().log;
    let thinned = |keeps: fn(usize) -> usize| {
        let mut kept = matches_of(&whole, 0..16);
        kept.retain(|&index| (index as usize).is_multiple_of(keeps(index as usize / 400)));
        whole.select(&kept)
    };
    let usual = thinned(|day| if day % 7 < 2 { 1 } else { 4 });
    assert_eq!(Nights::default().look(&usual, 10), []);

    let raised =
        Nights::default().look(&thinned(|day| if day < 14 && day % 7 < 2 { 1 } else { 4 }), 15);
    // The day that is judged ends at its newest match, three places before midnight, and so do the earlier ones.
    assert_eq!(raised[0].kind, SignalKind::Collapsed { count: 100, usual: 397 });
}

#[test]
fn a_limit_is_passed_once_and_only_beyond_doubt() {
    let log = Arena { matches: 2400, ..season(4, 12) }.play().log;
    let with_limit =
        |limit| Nights { limits: [("quit_rate".to_owned(), limit)].into(), ..Nights::default() };
    assert_eq!(with_limit(0.028).look(&log, 11), []);
    let mut nights = with_limit(0.01);
    assert!(matches!(nights.look(&log, 11)[0].kind, SignalKind::Limit { limit: 0.01, .. }));
    assert!(nights.look(&log, 12).is_empty() && nights.spells[0].until.is_none());
}

#[test]
fn matches_in_the_future_do_not_move_the_window() {
    let mut log = Arena { matches: 1000, ..season(5, 10) }.play().log;
    *log.played_at.last_mut().unwrap() += 9000 * DAY;
    assert_eq!(window::of(&log, 7, START + 20 * DAY), START + 3 * DAY..START + 10 * DAY);
    log.played_at.iter_mut().for_each(|time| *time = (*time).min(START + 9 * DAY) + 100 * DAY);
    assert_eq!(window::of(&log, 7, START + 20 * DAY).end, START + 110 * DAY);
}

mod long {
    use super::*;

    const SEEDS: u64 = 40;
    const CALM_DAYS: usize = 28;

    fn designs(days: usize) -> [(&'static str, Arena); 5] {
        let plain = season(0, days);
        let leaving = [Rules { leave_rate: 0.03, ..plain.rules[0] }; 2];
        [
            ("a logged rating", plain),
            ("no logged rating", Arena { logs_rating: false, ..plain }),
            (
                "weekends, and days that differ",
                Arena { weekend_effect: 1.5, day_effect: 0.08, ..plain },
            ),
            (
                "players who come and go",
                Arena { rules: leaving, rating: Rating::Fixed(70.0), ..plain },
            ),
            ("3,000 players", Arena { players: 3000, ..plain }),
        ]
    }

    #[test]
    #[ignore = "many seeds"]
    fn a_rise_from_12_to_21_percent_is_raised_within_three_days() {
        let mut shares_found = Vec::new();
        for (name, arena) in designs(CALM_DAYS + 3) {
            let arena = with_rise(arena, [CALM_DAYS, CALM_DAYS + 2]);
            let day_raised = |seed| {
                let log = Arena { seed, ..arena }.play().log;
                let is_rise = |signal: &Signal| signal.metric == Metric::Lopsided.name();
                (1..=3)
                    .find(|day| Nights::default().look(&log, CALM_DAYS + day).iter().any(is_rise))
            };
            let days: Vec<_> = (1..=SEEDS).into_par_iter().map(day_raised).collect();
            let by = |day| days.iter().flatten().filter(|&&raised| raised <= day).count();
            println!(
                "{name}: of {SEEDS}, raised by day one {}, two {}, three {}",
                by(1),
                by(2),
                by(3)
            );
            shares_found.push(by(3) as f64 / SEEDS as f64);
        }
        assert!(shares_found.iter().all(|&share| share >= 0.9), "{shares_found:?}");
    }

    #[test]
    #[ignore = "many seeds"]
    fn steady_titles_raise_under_one_false_alert_in_a_hundred_nights() {
        let nights_looked = 4..=33;
        let mut rates = Vec::new();
        for (name, arena) in designs(*nights_looked.end()) {
            let arena = Arena { rules: [rules_for(0.12, arena); 2], ..arena };
            let alerts_of = |seed| {
                let log = Arena { seed, ..arena }.play().log;
                let limits = [(Metric::Lopsided.name().to_owned(), 0.2)].into();
                let mut nights = Nights { limits, ..Nights::default() };
                let raised = nights_looked.clone().flat_map(|days| nights.look(&log, days));
                raised.map(|signal| signal.metric).collect::<Vec<_>>()
            };
            let alerts: Vec<_> =
                (101..101 + SEEDS / 2).into_par_iter().flat_map(alerts_of).collect();
            let nights = nights_looked.clone().count() * SEEDS as usize / 2;
            println!("{name}: {} alerts in {nights} nights {alerts:?}", alerts.len());
            rates.push(alerts.len() as f64 / nights as f64);
        }
        assert!(rates.iter().all(|&rate| rate <= 0.01), "{rates:?}");
    }

    /// Each day's figure against its truth: the day's own for matches, and the season's for waits and quitting.
    #[test]
    #[ignore = "many seeds"]
    fn the_intervals_of_a_day_hold() {
        for (name, arena) in &designs(CALM_DAYS)[..2] {
            let of_seed = |seed| held(&Arena { seed, ..*arena }.play());
            let days: Vec<_> = (1..=SEEDS / 2).into_par_iter().flat_map(of_seed).collect();
            for (index, metric) in Metric::ALL[..4].iter().enumerate() {
                let count = days.len() as f64;
                let coverage = days.iter().filter(|day| day[index].0).count() as f64 / count;
                let bias = days.iter().map(|day| day[index].1).sum::<f64>() / count;
                println!(
                    "{name}, {}: holds on {coverage:.3} of days, bias {bias:.4}",
                    metric.name()
                );
                assert!(coverage >= 0.9);
            }
        }
    }

    /// By day and metric: whether the interval holds the truth, and the estimate's error.
    fn held(played: &Played) -> Vec<[(bool, f64); 4]> {
        with_scope(&played.log, |scope| {
            let season = scope.during(START..START + CALM_DAYS as i64 * DAY);
            let [wait, quit] = [Metric::Wait, Metric::Quit]
                .map(|metric| scope.figure(metric, &season).unwrap().value);
            let of_day = |day: usize| {
                let figures = history::day(scope, START + day as i64 * DAY).figures;
                let [lopsided, spread] = played.truth(&matches_of(&played.log, day..day + 1));
                std::array::from_fn(|index| {
                    let truth = [lopsided, spread, wait, quit][index];
                    let figure = &figures[Metric::ALL[index].name()];
                    let [low, high] = figure.ends().unwrap();
                    ((low..=high).contains(&truth), figure.value() - truth)
                })
            };
            (0..CALM_DAYS).map(of_day).collect()
        })
    }
}
