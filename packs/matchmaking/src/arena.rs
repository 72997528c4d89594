//! A simulated game for tests, built on other lines than `simulate` and than the fit.
//!
//! Players arrive one by one, at very different rates. Skills are skewed and may walk at random. A result comes of
//! normal performances, so chances follow the normal curve and not the logistic one. Days differ, and players leave.

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::weighted::WeightedIndex;
use rand_distr::{Exp1, StandardNormal};

use crate::match_log::{MatchLog, TimePrecision};
use crate::simulate::{Ladder, Simulated};

pub(crate) const START: i64 = 1_740_787_200;
pub(crate) const DAY: i64 = 86_400;
/// The standard deviation of a team's performance, at which a lead of 191 points wins three times in four.
const PERFORMANCE: f64 = 200.0;
const LOPSIDED_LEAD: f64 = 190.8;

/// What the matchmaker knows of skill.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Rating {
    /// An Elo rating that starts this far from the skill, and is updated after each match.
    Live(f64),
    /// An Elo rating that starts at 1500 for everyone.
    Fresh,
    /// The skill with a lasting error of this size.
    Fixed(f64),
    /// The skill with a new error of this size in each match.
    Noisy(f64),
}

/// How matches are made, and what goes with it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Rules {
    /// A lobby takes the nearest ratings among this many times its size. 1 pairs at random.
    pub choice: f64,
    pub mean_wait: f64,
    pub quit_rate: f64,
    /// The chance that a player stops for good after a match.
    pub leave_rate: f64,
}

impl Rules {
    pub(crate) fn choosing(choice: f64) -> Self {
        Self { choice, mean_wait: 30.0, quit_rate: 0.03, leave_rate: 0.0 }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Arena {
    pub seed: u64,
    pub matches: usize,
    pub players: usize,
    pub teams: usize,
    pub team_size: usize,
    pub days: usize,
    pub spread: f64,
    /// The standard deviation of a skill's walk over the whole season.
    pub drift: f64,
    pub rating: Rating,
    pub logs_rating: bool,
    /// Whether teams are drafted to be even in rating.
    pub balances_teams: bool,
    pub side_advantage: f64,
    pub draw_share: f64,
    /// The standard deviation of the logarithm of a day's choice, wait and quit rate.
    pub day_effect: f64,
    /// On two days of seven, choice is divided by this, and waits and quitting are multiplied by it.
    pub weekend_effect: f64,
    /// The rules of the first half of the season, and of the second.
    pub rules: [Rules; 2],
    /// The first and the last day of the second rules, when that is not the second half.
    pub changed_days: Option<[usize; 2]>,
}

impl Default for Arena {
    fn default() -> Self {
        Self {
            seed: 1,
            matches: 8000,
            players: 500,
            teams: 2,
            team_size: 1,
            days: 40,
            spread: 220.0,
            drift: 0.0,
            rating: Rating::Live(70.0),
            logs_rating: true,
            balances_teams: false,
            side_advantage: 0.0,
            draw_share: 0.0,
            day_effect: 0.0,
            weekend_effect: 1.0,
            rules: [Rules::choosing(3.0); 2],
            changed_days: None,
        }
    }
}

pub(crate) struct Played {
    pub log: MatchLog,
    /// By match: the share of its pairs of opponents that were lopsided.
    pub lopsided: Vec<f64>,
    /// By match: the best skill less the worst.
    pub spread: Vec<f64>,
}

impl Played {
    /// A ladder of `simulate`, with the same truths.
    pub(crate) fn of(ladder: &Ladder) -> Self {
        let Simulated { log, truth } = ladder.simulate().unwrap();
        let is_lopsided = |chance: &f64| f64::from(chance.max(1.0 - chance) > 0.75);
        let spread = |match_index| {
            let players = &log.seat_player[log.seats_of_match(match_index)];
            range(players.iter().map(|&player| truth.skill[player as usize].into()))
        };
        Self {
            lopsided: truth.first_team_win_probability.iter().map(is_lopsided).collect(),
            spread: (0..log.match_count()).map(spread).collect(),
            log,
        }
    }

    pub(crate) fn all(&self) -> Vec<u32> {
        (0..self.log.match_count() as u32).collect()
    }

    /// The true lopsided share and lobby spread of some matches.
    pub(crate) fn truth(&self, matches: &[u32]) -> [f64; 2] {
        [&self.lopsided, &self.spread].map(|values| {
            matches.iter().map(|&index| values[index as usize]).sum::<f64>() / matches.len() as f64
        })
    }
}

fn range(skills: impl Iterator<Item = f64> + Clone) -> f64 {
    skills.clone().fold(f64::MIN, f64::max) - skills.fold(f64::MAX, f64::min)
}

struct Member {
    skill: f64,
    rating: f64,
    /// Scales the player's quit rate and waits.
    temper: f64,
    last_match: usize,
    id: Option<u32>,
}

struct Season {
    arena: Arena,
    rng: ChaCha8Rng,
    members: Vec<Member>,
    activity: WeightedIndex<f64>,
    played: Played,
}

impl Arena {
    pub(crate) fn play(self) -> Played {
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        let members = (0..self.players).map(|_| self.member(&mut rng, 0)).collect();
        let rates: Vec<f64> =
            (0..self.players).map(|_| libm::exp(0.7 * normal(&mut rng))).collect();
        let mut log = MatchLog { time_precision: TimePrecision::Time, ..MatchLog::default() };
        log.seats.rating_before = self.logs_rating.then(Vec::new);
        log.seats.wait_seconds = Some(Vec::new());
        log.seats.quit = Some(Vec::new());
        let played = Played { log, lopsided: Vec::new(), spread: Vec::new() };
        let activity = WeightedIndex::new(rates).unwrap();
        let mut season = Season { arena: self, rng, members, activity, played };
        for day in 0..self.days {
            let is_changed = |[first, last]: [usize; 2]| usize::from((first..=last).contains(&day));
            let mut rules = self.rules[self.changed_days.map_or(2 * day / self.days, is_changed)];
            let weekend = if day % 7 < 2 { self.weekend_effect } else { 1.0 };
            let mut effect = || libm::exp(self.day_effect * normal(&mut season.rng));
            rules.choice = 1.0 + (rules.choice - 1.0) * effect() / weekend;
            rules.mean_wait *= effect() * weekend;
            rules.quit_rate *= effect() * weekend;
            while season.played.log.match_count() < (day + 1) * self.matches / self.days {
                season.play_match(rules);
            }
        }
        season.played
    }

    fn member(&self, rng: &mut ChaCha8Rng, match_index: usize) -> Member {
        let tail = rng.sample::<f64, _>(Exp1) - 1.0;
        let skill = 1500.0 + self.spread * (0.8 * normal(rng) + 0.6 * tail);
        let rating = match self.rating {
            Rating::Live(error) | Rating::Fixed(error) => skill + error * normal(rng),
            Rating::Fresh | Rating::Noisy(_) => 1500.0,
        };
        Member { skill, rating, temper: rng.sample(Exp1), last_match: match_index, id: None }
    }
}

impl Season {
    fn play_match(&mut self, rules: Rules) {
        let arena = self.arena;
        let teams = self.draft(rules);
        let mean = |team: &Vec<usize>, value: fn(&Member) -> f64| {
            team.iter().map(|&at| value(&self.members[at])).sum::<f64>() / team.len() as f64
        };
        let ratings: Vec<f64> =
            teams.iter().map(|team| mean(team, |member| member.rating)).collect();
        let mut strengths: Vec<f64> =
            teams.iter().map(|team| mean(team, |member| member.skill)).collect();
        strengths[0] += arena.side_advantage;
        self.note_truth(&teams, &strengths);

        let is_draw = self.rng.random_bool(arena.draw_share);
        let performances: Vec<f64> = strengths
            .iter()
            .map(|strength| strength + PERFORMANCE * normal(&mut self.rng))
            .collect();
        let rank = |own: &f64| {
            1 + performances.iter().filter(|&other| other > own && !is_draw).count() as u32
        };
        let ranks: Vec<u32> = performances.iter().map(rank).collect();
        self.write(&teams, &ranks, rules);

        for (own, team) in teams.iter().enumerate() {
            let surprise = |other: usize| {
                let score = 0.5 + 0.5 * f64::from(ranks[other].cmp(&ranks[own]) as i8);
                score - 1.0 / (1.0 + libm::exp10((ratings[other] - ratings[own]) / 400.0))
            };
            let change =
                32.0 * (0..teams.len()).map(surprise).sum::<f64>() / (teams.len() - 1) as f64;
            for &at in team {
                if matches!(arena.rating, Rating::Live(_) | Rating::Fresh) {
                    self.members[at].rating += change;
                }
                if self.rng.random_bool(rules.leave_rate) {
                    self.members[at] = arena.member(&mut self.rng, self.played.log.match_count());
                }
            }
        }
    }

    /// The first to arrive gets the nearest ratings among those who wait.
    fn draft(&mut self, rules: Rules) -> Vec<Vec<usize>> {
        let arena = self.arena;
        let size = arena.teams * arena.team_size;
        let wanted = 1 + ((size - 1) as f64 * rules.choice + self.rng.random::<f64>()) as usize;
        let mut waiting = Vec::new();
        while waiting.len() < wanted.min(arena.players / 2).max(size) {
            let at = self.rng.sample(&self.activity);
            if !waiting.contains(&at) {
                self.catch_up(at);
                waiting.push(at);
            }
        }
        let rating = |at: usize| self.members[at].rating;
        let host = rating(waiting[0]);
        waiting.sort_by(|&a, &b| (rating(a) - host).abs().total_cmp(&(rating(b) - host).abs()));
        waiting.truncate(size);
        waiting.shuffle(&mut self.rng);
        if arena.balances_teams {
            waiting.sort_by(|&a, &b| rating(a).total_cmp(&rating(b)));
        }
        let mut teams = vec![Vec::new(); arena.teams];
        for (round, picks) in waiting.chunks_mut(arena.teams).enumerate() {
            if round % 2 == 1 {
                picks.reverse();
            }
            teams.iter_mut().zip(picks).for_each(|(team, &mut at)| team.push(at));
        }
        teams.shuffle(&mut self.rng);
        teams
    }

    fn catch_up(&mut self, at: usize) {
        let now = self.played.log.match_count();
        let member = &mut self.members[at];
        let elapsed = (now - member.last_match) as f64 / self.arena.matches as f64;
        member.skill += self.arena.drift * elapsed.sqrt() * normal(&mut self.rng);
        member.last_match = now;
        if let Rating::Noisy(error) = self.arena.rating {
            member.rating = member.skill + error * normal(&mut self.rng);
        }
    }

    fn note_truth(&mut self, teams: &[Vec<usize>], strengths: &[f64]) {
        let far_from = |own: &f64| {
            strengths.iter().filter(|&other| (own - other).abs() > LOPSIDED_LEAD).count()
        };
        let lopsided: usize = strengths.iter().map(far_from).sum();
        self.played.lopsided.push(lopsided as f64 / (teams.len() * (teams.len() - 1)) as f64);
        self.played.spread.push(range(teams.iter().flatten().map(|&at| self.members[at].skill)));
    }

    fn write(&mut self, teams: &[Vec<usize>], ranks: &[u32], rules: Rules) {
        let log = &mut self.played.log;
        let mut rosters = vec![Vec::new(); teams.len()];
        for (team, roster) in teams.iter().zip(&mut rosters) {
            for &at in team {
                let member = &mut self.members[at];
                let name = format!("u{}", log.players.len());
                roster.push(*member.id.get_or_insert_with(|| log.players.intern(&name)));
                let wait =
                    rules.mean_wait * (0.5 + 0.5 * member.temper) * self.rng.sample::<f64, _>(Exp1);
                let quit = self.rng.random_bool((rules.quit_rate * member.temper).min(1.0));
                log.seats.wait_seconds.as_mut().unwrap().push(wait.round() as f32);
                log.seats.quit.as_mut().unwrap().push(quit);
                if let Some(ratings) = &mut log.seats.rating_before {
                    ratings.push(member.rating.round() as f32);
                }
            }
        }
        let label = |team: usize| if team == 0 { "attack" } else { "defence" };
        let rows: Vec<_> =
            (0..teams.len()).map(|team| (label(team), ranks[team], &rosters[team][..])).collect();
        let index = log.match_count();
        let played_at = START + DAY * (self.arena.days * index) as i64 / self.arena.matches as i64;
        log.push_match(&index.to_string(), played_at, &rows);
    }
}

fn normal(rng: &mut ChaCha8Rng) -> f64 {
    rng.sample(StandardNormal)
}
