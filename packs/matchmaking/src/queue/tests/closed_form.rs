//! Queues simple enough for theory to give the answer. Arrivals are Poisson, at one player in five seconds.

use crate::queue::demand::Demand;
use crate::queue::policy::WideningStep;
use crate::queue::simulator::{Arrivals, run};
use crate::queue::{Outcome, Policy};

const RATE: f64 = 0.2;

fn duels() -> Demand {
    Demand {
        teams: 2,
        team_size: 1,
        players_per_second: RATE,
        busyness: vec![1.0],
        setup_seconds: 0.0,
        mean_patience_seconds: 1e12,
        leave_share: None,
        skills: vec![1500.0],
        party_sizes: vec![1],
        regions: vec![0],
        lopsided_lead: 191.0,
        lead_error: 0.0,
    }
}

/// Steps are `(after seconds, band)`. None crosses regions.
fn simulate(demand: Demand, steps: &[(f64, f64)]) -> Outcome {
    let step = |&(after_seconds, skill_band)| WideningStep {
        after_seconds,
        skill_band,
        cross_region: false,
    };
    let policy = Policy { steps: steps.iter().map(step).collect(), balances_teams: true };
    run(&demand, &policy, &Arrivals::draw(&demand, 100_000, 1))
}

const FIXED_BAND: &[(f64, f64)] = &[(0.0, 100.0), (10.0, 100.0)];

#[track_caller]
fn assert_near(simulated: f64, exact: f64) {
    println!("simulated {simulated:.4}, exact {exact:.4}");
    assert!((simulated / exact - 1.0).abs() < 0.03, "simulated {simulated}, exact {exact}");
}

#[test]
fn a_player_waits_for_half_of_the_others() {
    for team_size in [1, 5] {
        let outcome = simulate(Demand { team_size, ..duels() }, FIXED_BAND);
        assert_near(outcome.mean_wait, (2 * team_size - 1) as f64 / (2.0 * RATE));
        assert_eq!(outcome.abandoned_share, 0.0);
    }
}

#[test]
fn half_of_duellists_wait_an_exponential_time() {
    assert_near(simulate(duels(), FIXED_BAND).p90_wait, 5.0_f64.ln() / RATE);
}

#[test]
fn pools_that_never_meet_multiply_the_wait() {
    let regions = simulate(Demand { regions: vec![0, 1, 2], ..duels() }, FIXED_BAND);
    assert_near(regions.mean_wait, 3.0 / (2.0 * RATE));
    let classes = simulate(Demand { skills: vec![1000.0, 2000.0], ..duels() }, FIXED_BAND);
    assert_near(classes.mean_wait, 2.0 / (2.0 * RATE));
    assert_eq!((regions.cross_region_share, classes.skill_range), (0.0, 0.0));
}

#[test]
fn full_parties_queue_like_duellists() {
    let outcome = simulate(Demand { team_size: 3, party_sizes: vec![3], ..duels() }, FIXED_BAND);
    assert_near(outcome.mean_wait, 3.0 / (2.0 * RATE));
}

/// The queue holds one ticket for the share λ / (2λ + θ) of the time, and loses it at the rate θ.
#[test]
fn impatient_duellists_leave_as_a_two_state_chain_says() {
    let leaving_rate = 0.1;
    let outcome =
        simulate(Demand { mean_patience_seconds: 1.0 / leaving_rate, ..duels() }, FIXED_BAND);
    assert_near(outcome.abandoned_share, leaving_rate / (2.0 * RATE + leaving_rate));
    assert_near(outcome.mean_wait, 1.0 / (2.0 * (RATE + leaving_rate)));
}

/// With two classes and a band that opens almost at once, half of all matches are mixed.
#[test]
fn widening_joins_the_pools() {
    let demand = Demand { skills: vec![1000.0, 2000.0], ..duels() };
    let outcome = simulate(demand, &[(0.0, 100.0), (0.001, 1000.0)]);
    assert_near(outcome.mean_wait, 1.0 / (2.0 * RATE));
    assert_near(outcome.skill_range, 500.0);
    assert_near(outcome.lopsided_share.unwrap(), 0.5);
}

/// A match of two sheds 2q players. They are replaced by the next arrivals, who do not wait, while the queue is empty.
#[test]
fn backfill_seats_players_at_once() {
    let leave_share = 0.2;
    let outcome = simulate(Demand { leave_share: Some(leave_share), ..duels() }, FIXED_BAND);
    assert_near(outcome.backfilled_share.unwrap(), 1.0);
    assert_near(outcome.mean_wait, 1.0 / (2.0 * RATE * (1.0 + leave_share)));
}

#[test]
fn quiet_hours_and_setup_time_lengthen_the_wait() {
    let demand = Demand { busyness: vec![0.5, 2.0], setup_seconds: 3.0, ..duels() };
    assert_near(simulate(demand, FIXED_BAND).mean_wait, 3.0 + (2.0 + 0.5) / 2.0 / (2.0 * RATE));
}

#[test]
fn errors_in_the_ratings_make_even_matches_lopsided() {
    // A normal error passes one deviation, either way, 31.7% of the time.
    let demand = Demand { lead_error: duels().lopsided_lead, ..duels() };
    assert_near(demand.lopsided_chance(0.0), 0.3173);
    assert_near(demand.lopsided_chance(demand.lopsided_lead), 0.5 + 0.02275);
}
