//! Reads from the log and the tickets who comes to the queue, and what matches they get today.

use std::f64::consts::SQRT_2;

use statrs::distribution::{ContinuousCDF, Normal};

use super::sampling::{sample, tally};
use super::traffic::Traffic;
use super::waits::{is_wait, order_statistic};
use super::{Basis, Input, QueueSettings};
use crate::match_log::{Category, MatchLog};
use crate::skill_history::SkillHistory;
use crate::tickets::{TicketOutcome, Tickets};

const MAX_REGIONS: usize = 8;
/// With fewer matches, or a narrower spread, the rating model has learnt too little to describe the players.
const MIN_MATCHES: usize = 20;
const MIN_SKILL_SPREAD: f64 = 10.0;
const SETUP_QUANTILE: f64 = 0.005;

const ASSUMED_MATCHES_PER_MINUTE: f64 = 10.0;
const ASSUMED_SKILL_SPREAD: f64 = 200.0;
const ASSUMED_PATIENCE_SECONDS: f64 = 1200.0;
const ASSUMED_LEAVE_SHARE: f64 = 0.02;

/// What the simulator needs to know. An arrival draws from `skills`, `party_sizes` and `regions`. No list is empty.
#[derive(Debug, Clone)]
pub(super) struct Demand {
    pub teams: usize,
    pub team_size: usize,
    pub players_per_second: f64,
    /// Multiples of that rate, each met by an equal share of the players.
    pub busyness: Vec<f64>,
    /// Added to every wait.
    pub setup_seconds: f64,
    pub mean_patience_seconds: f64,
    pub leave_share: Option<f64>,
    pub skills: Vec<f32>,
    pub party_sizes: Vec<u8>,
    /// Numbered from zero, without gaps.
    pub regions: Vec<u8>,
    /// The lead in mean skill beyond which a match is lopsided.
    pub lopsided_lead: f64,
    /// The standard error of that lead, since a matchmaker knows only ratings.
    pub lead_error: f64,
}

impl Demand {
    /// The chance that a match is lopsided, when the ratings give one team this lead.
    pub(super) fn lopsided_chance(&self, lead: f64) -> f64 {
        if self.lead_error <= 0.0 {
            return f64::from(lead > self.lopsided_lead);
        }
        let beyond = |distance: f64| libm::erfc(distance / (self.lead_error * SQRT_2)) / 2.0;
        beyond(self.lopsided_lead - lead) + beyond(self.lopsided_lead + lead)
    }

    pub(super) fn match_players(&self) -> usize {
        self.teams * self.team_size
    }

    pub(super) fn region_count(&self) -> usize {
        self.regions.iter().max().map_or(1, |&last| usize::from(last) + 1)
    }
}

pub(super) struct Survey {
    pub demand: Demand,
    pub rate_basis: Basis,
    pub logged_players_per_second: Option<f64>,
    pub busy_to_quiet: Input,
    pub setup_seconds: Input,
    pub skill_spread: Input,
    pub party_share: Input,
    pub patience_basis: Basis,
    pub leave_share: Option<Input>,
    pub logged_skill_range: Option<f64>,
    pub logged_lopsided_share: Option<f64>,
}

/// The log's recent matches of its usual shape.
struct UsualMatches {
    teams: usize,
    team_size: usize,
    /// `None` when they tell too little of their players.
    lobbies: Option<Lobbies>,
}

struct Lobbies {
    skills: Vec<f32>,
    mean_skill_range: f64,
    lopsided_share: f64,
    lead_error: f64,
}

fn usual_matches(
    log: &MatchLog,
    history: &SkillHistory,
    tickets: Option<&Tickets>,
    settings: &QueueSettings,
) -> UsualMatches {
    // The later half: by then the ratings have settled.
    let recent = || sample(log.match_count() / 2..log.match_count());
    let shape_of = |index: usize| {
        let teams = log.teams_of(index).len();
        (teams, log.seats_of_match(index).len().div_ceil(teams))
    };
    let shape = usual_shape(recent().map(shape_of).collect());
    let (teams, team_size) = shape.unwrap_or_else(|| (2, largest_party(tickets)));
    let usual: Vec<usize> =
        recent().filter(|&index| teams > 2 || shape_of(index) == (teams, team_size)).collect();

    let lobbies = || usual.iter().map(|&index| &history.skill[log.seats_of_match(index)]);
    let skills: Vec<f32> = lobbies().flatten().copied().collect();
    let is_lopsided = |&index: &usize| {
        log.teams_of(index).any(|team| history.win_probability[team] > settings.lopsided_above)
    };
    let knows_skills =
        usual.len() >= MIN_MATCHES && standard_deviation(&skills) >= MIN_SKILL_SPREAD;
    let lobbies = knows_skills.then(|| Lobbies {
        skills,
        mean_skill_range: lobbies().map(range).sum::<f64>() / usual.len() as f64,
        lopsided_share: settings.lopsided_share.unwrap_or_else(|| share_of(&usual, is_lopsided)),
        lead_error: (2.0 * mean_variance(log, history, &usual) / team_size as f64).sqrt(),
    });
    UsualMatches { teams, team_size, lobbies }
}

/// How unsure the ratings were of the players of these matches.
fn mean_variance(log: &MatchLog, history: &SkillHistory, matches: &[usize]) -> f64 {
    let seats = matches.iter().flat_map(|&index| log.seats_of_match(index));
    let variances: Vec<_> = seats.map(|seat| f64::from(history.deviation[seat]).powi(2)).collect();
    variances.iter().sum::<f64>() / variances.len() as f64
}

fn range(skills: &[f32]) -> f64 {
    let highest = skills.iter().copied().fold(f32::MIN, f32::max);
    let lowest = skills.iter().copied().fold(f32::MAX, f32::min);
    f64::from(highest - lowest)
}

fn players_per_minute(
    settings: &QueueSettings,
    traffic: Option<&Traffic>,
    match_players: usize,
) -> Input {
    let supplied = settings.players_per_minute.filter(|rate| rate.is_finite() && *rate > 0.0);
    let measured = traffic.map(|traffic| traffic.players_per_second * 60.0);
    match supplied {
        Some(value) => Input { value, basis: Basis::Supplied },
        None => measured_or(measured, ASSUMED_MATCHES_PER_MINUTE * match_players as f64),
    }
}

pub(super) fn survey(
    log: &MatchLog,
    history: &SkillHistory,
    tickets: Option<&Tickets>,
    settings: &QueueSettings,
) -> Survey {
    let UsualMatches { teams, team_size, lobbies } = usual_matches(log, history, tickets, settings);
    let logged_skill_range = lobbies.as_ref().map(|lobbies| lobbies.mean_skill_range);
    let lopsided_share = lobbies.as_ref().map(|lobbies| lobbies.lopsided_share);
    let lead_error = lobbies.as_ref().map_or(0.0, |lobbies| lobbies.lead_error);
    let skills = lobbies.map(|lobbies| lobbies.skills).or_else(|| ticket_skills(tickets));
    let party_sizes = party_sizes(log, tickets, team_size);
    let party_share = party_sizes.as_ref().map(|sizes| share_of(sizes, |&size| size > 1));
    let patience = measured_or(tickets.and_then(mean_patience), ASSUMED_PATIENCE_SECONDS);
    let quit_share = log.seats.quit.as_ref().map(|quits| share_of(quits, |&quit| quit));
    let leave_share = settings.backfill.then(|| measured_or(quit_share, ASSUMED_LEAVE_SHARE));
    let traffic = tickets.and_then(Traffic::of_tickets).or_else(|| Traffic::of_log(log));
    let rate = players_per_minute(settings, traffic.as_ref(), teams * team_size);
    let busyness = traffic.as_ref().and_then(|traffic| traffic.busyness.clone());
    let busy_to_quiet = busyness.as_ref().map(|phases| phases[phases.len() - 1] / phases[0]);
    let setup_seconds = measured_or(setup_seconds(log, tickets), 0.0);
    let ticket_regions = tickets.and_then(|tickets| tickets.region.as_ref());
    let favourite_odds = settings.lopsided_above / (1.0 - settings.lopsided_above);
    Survey {
        rate_basis: rate.basis,
        logged_players_per_second: traffic.map(|traffic| traffic.players_per_second),
        busy_to_quiet: measured_or(busy_to_quiet, 1.0),
        setup_seconds,
        skill_spread: measured_or(skills.as_deref().map(standard_deviation), ASSUMED_SKILL_SPREAD),
        party_share: measured_or(party_share, 0.0),
        patience_basis: patience.basis,
        leave_share,
        logged_skill_range,
        logged_lopsided_share: lopsided_share.filter(|_| teams == 2),
        demand: Demand {
            teams,
            team_size,
            players_per_second: (rate.value / 60.0).clamp(1e-6, 1e6),
            busyness: busyness.unwrap_or(vec![1.0]),
            setup_seconds: setup_seconds.value,
            mean_patience_seconds: patience.value,
            leave_share: leave_share.map(|share| share.value),
            skills: skills.unwrap_or_else(assumed_skills),
            party_sizes: party_sizes.unwrap_or(vec![1]),
            regions: regions(ticket_regions.or(log.seats.region.as_ref())),
            lopsided_lead: 400.0 * favourite_odds.log10(),
            lead_error,
        },
    }
}

fn measured_or(measured: Option<f64>, assumed: f64) -> Input {
    let basis = if measured.is_some() { Basis::Measured } else { Basis::Assumed };
    Input { value: measured.unwrap_or(assumed), basis }
}

fn share_of<T>(values: &[T], counts: impl Fn(&T) -> bool) -> f64 {
    values.iter().filter(|value| counts(value)).count() as f64 / values.len().max(1) as f64
}

fn standard_deviation(values: &[f32]) -> f64 {
    let count = values.len().max(1) as f64;
    let mean = values.iter().map(|&value| f64::from(value)).sum::<f64>() / count;
    (values.iter().map(|&value| (f64::from(value) - mean).powi(2)).sum::<f64>() / count).sqrt()
}

/// The commonest `(teams, team size)`, or the median when no shape repeats, as in open contests.
fn usual_shape(mut shapes: Vec<(usize, usize)>) -> Option<(usize, usize)> {
    shapes.sort_unstable();
    let &(commonest, count) = tally(shapes.iter().copied()).first()?;
    Some(if count * 10 > shapes.len() { commonest } else { shapes[shapes.len() / 2] })
}

/// One entry a ticket. The log has one a player, so a party of three is there three times.
fn party_sizes(log: &MatchLog, tickets: Option<&Tickets>, team_size: usize) -> Option<Vec<u8>> {
    let of_tickets = tickets.and_then(|tickets| tickets.party_size.as_ref());
    let column = of_tickets.or(log.seats.party_size.as_ref())?;
    let fitting = sample(0..column.len())
        .map(|at| column[at])
        .filter(|&size| (1..=team_size).contains(&size.into()));
    let mut sizes = Vec::new();
    for (size, count) in tally(fitting) {
        sizes.extend(std::iter::repeat_n(
            size,
            if of_tickets.is_some() { count } else { count.div_ceil(size.into()) },
        ));
    }
    (!sizes.is_empty()).then_some(sizes)
}

/// The busiest regions, in proportion.
fn regions(column: Option<&Category>) -> Vec<u8> {
    let ids = column.map_or(&[][..], |column| &column.ids);
    let counts =
        tally(sample(0..ids.len()).map(|at| ids[at]).filter(|&id| id != Category::MISSING));
    let busiest = counts.into_iter().take(MAX_REGIONS).enumerate();
    let regions: Vec<u8> =
        busiest.flat_map(|(number, (_, count))| std::iter::repeat_n(number as u8, count)).collect();
    if regions.is_empty() { vec![0] } else { regions }
}

/// All the time waited, over the tickets given up: the likeliest mean when patience is exponential.
fn mean_patience(tickets: &Tickets) -> Option<f64> {
    let mut waited = 0.0;
    let mut abandoned = 0.0_f64;
    for (&wait, &outcome) in tickets.wait_seconds.as_ref()?.iter().zip(tickets.outcome.as_ref()?) {
        if is_wait(wait) && outcome != TicketOutcome::Unknown {
            waited += f64::from(wait);
            abandoned += f64::from(outcome == TicketOutcome::Abandoned);
        }
    }
    (waited > 0.0).then(|| waited / abandoned.max(0.5))
}

/// Some player joins last and is matched at once, so the shortest waits are all setup.
fn setup_seconds(log: &MatchLog, tickets: Option<&Tickets>) -> Option<f64> {
    let shortest = |waits: &Vec<f32>, outcomes: Option<&Vec<TicketOutcome>>| {
        let served = sample(0..waits.len())
            .filter(|&at| outcomes.is_none_or(|all| all[at] != TicketOutcome::Abandoned));
        let mut waits: Vec<f32> =
            served.map(|at| waits[at]).filter(|&wait| is_wait(wait)).collect();
        (!waits.is_empty()).then(|| order_statistic(&mut waits, SETUP_QUANTILE))
    };
    tickets
        .and_then(|tickets| shortest(tickets.wait_seconds.as_ref()?, tickets.outcome.as_ref()))
        .or_else(|| shortest(log.seats.wait_seconds.as_ref()?, None))
}

/// Without a log, teams are as large as the largest party.
fn largest_party(tickets: Option<&Tickets>) -> usize {
    let sizes = tickets.and_then(|tickets| tickets.party_size.as_ref());
    sizes.and_then(|sizes| sizes.iter().max()).map_or(1, |&size| size.max(1).into())
}

fn ticket_skills(tickets: Option<&Tickets>) -> Option<Vec<f32>> {
    let ratings = tickets?.rating.as_ref()?;
    let drawn = sample(0..ratings.len()).map(|at| ratings[at]);
    let skills: Vec<f32> = drawn.filter(|rating| rating.is_finite()).collect();
    (skills.len() >= 2 * MIN_MATCHES && standard_deviation(&skills) >= MIN_SKILL_SPREAD)
        .then_some(skills)
}

fn assumed_skills() -> Vec<f32> {
    let quantile = |step: u32| Normal::standard().inverse_cdf(f64::from(step) / 500.0);
    (1..500).map(|step| (1500.0 + ASSUMED_SKILL_SPREAD * quantile(step)) as f32).collect()
}
