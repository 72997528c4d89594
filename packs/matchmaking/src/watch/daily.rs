//! Whether some days' mean is beyond what earlier days, their weekdays and chance explain.

use statrs::distribution::{ContinuousCDF, FisherSnedecor, StudentsT};

/// Every weekday must have been seen before a day can be called unusual.
pub(super) const FEWEST_EARLIER_DAYS: usize = 7;
/// Weekdays get levels of their own when they differ by more than chance would do this often.
const WEEKDAY_CHANCE: f64 = 0.1;
/// The variance that sampling alone gives counts as this many days' evidence.
const SAMPLING_WEIGHT: f64 = 3.0;
const MOST_PERSISTENCE: f64 = 0.8;

/// One day's figure, on a scale where its variance hardly depends on its level.
#[derive(Debug, Clone, Copy)]
pub(super) struct Daily {
    /// Counts days. Equal remainders by seven are the same weekday.
    pub number: i64,
    pub value: f64,
    /// From the day's sample alone.
    pub variance: f64,
}

impl Daily {
    fn weekday(&self) -> usize {
        self.number.rem_euclid(7) as usize
    }
}

/// How far some days are from what was expected of them.
#[derive(Debug, Clone, Copy)]
pub(super) struct Excess {
    pub value: f64,
    pub error: f64,
}

impl Excess {
    pub(super) fn errors(&self) -> f64 {
        self.value / self.error
    }
}

/// What earlier days lead one to expect.
pub(super) struct Baseline {
    /// By weekday: the expected value, and the number of days that it is the mean of.
    levels: [(f64, usize); 7],
    has_weekdays: bool,
    /// Of a usual day around its level.
    variance: f64,
    /// The part of `variance` that is a usual day's sample.
    sampling_variance: f64,
    /// The correlation of one day's surprise with the next's.
    persistence: f64,
    freedom: f64,
}

fn mean(values: impl Iterator<Item = f64>) -> (f64, usize) {
    let (sum, count) = values.fold((0.0, 0), |(sum, count), value| (sum + value, count + 1));
    (sum / count.max(1) as f64, count)
}

fn residuals(days: &[Daily], levels: &[(f64, usize); 7]) -> Vec<f64> {
    days.iter().map(|day| day.value - levels[day.weekday()].0).collect()
}

fn squares(values: &[f64]) -> f64 {
    values.iter().map(|value| value * value).sum()
}

/// The level of each weekday, if they differ by more than chance or if there are too few days to say that they do not.
fn weekday_levels(days: &[Daily], overall: (f64, usize)) -> Option<[(f64, usize); 7]> {
    let levels: [(f64, usize); 7] = std::array::from_fn(|weekday| {
        mean(days.iter().filter(|day| day.weekday() == weekday).map(|day| day.value))
    });
    let seen = levels.iter().filter(|level| level.1 > 0).count() as f64;
    let spare = days.len() as f64 - seen;
    if spare < FEWEST_EARLIER_DAYS as f64 {
        return Some(levels);
    }
    let within = squares(&residuals(days, &levels));
    let between = squares(&residuals(days, &[overall; 7])) - within;
    let ratio = (between / (seen - 1.0)) / (within / spare);
    let chance = FisherSnedecor::new(seen - 1.0, spare).ok()?.sf(ratio.max(0.0));
    (chance < WEEKDAY_CHANCE).then_some(levels)
}

impl Baseline {
    /// `None` with too few days.
    pub(super) fn of(days: &[Daily]) -> Option<Self> {
        if days.len() < FEWEST_EARLIER_DAYS {
            return None;
        }
        let overall = mean(days.iter().map(|day| day.value));
        let by_weekday = weekday_levels(days, overall);
        let levels = by_weekday.unwrap_or([overall; 7]);
        let seen = by_weekday.map_or(1, |levels| levels.iter().filter(|level| level.1 > 0).count());
        // With under two weeks, the weekdays' levels leave too little to tell how days vary. Their whole spread stands in.
        let is_short = days.len() < seen + FEWEST_EARLIER_DAYS;
        let surprises = residuals(days, &if is_short { [overall; 7] } else { levels });
        let spare = (days.len() - if is_short { 1 } else { seen }) as f64;
        let sampling_variance = mean(days.iter().map(|day| day.variance)).0;
        let freedom = spare + SAMPLING_WEIGHT;
        let variance = (squares(&surprises) + SAMPLING_WEIGHT * sampling_variance) / freedom;
        Some(Self {
            levels,
            has_weekdays: by_weekday.is_some(),
            variance: variance.max(sampling_variance),
            sampling_variance,
            persistence: persistence(&surprises),
            freedom,
        })
    }

    /// `None` when no day has a weekday that was seen before.
    pub(super) fn excess(&self, days: &[Daily]) -> Option<Excess> {
        let days: Vec<_> = days.iter().filter(|day| self.levels[day.weekday()].1 > 0).collect();
        let count = days.len() as f64;
        let (value, _) = mean(days.iter().map(|day| day.value - self.levels[day.weekday()].0));
        // A day with a smaller sample than usual varies more.
        let of_day =
            |day: &&Daily| self.variance + (day.variance - self.sampling_variance).max(0.0);
        let own = mean(days.iter().map(of_day)).0 / count;
        let earlier_days = match self.has_weekdays {
            true => {
                let weekdays = days.iter().take(7);
                weekdays.map(|day| self.levels[day.weekday()].1).sum()
            }
            false => self.levels[0].1,
        };
        let expected = self.variance / earlier_days as f64;
        let variance = own * self.inflation(days.len()) + expected * self.inflation(earlier_days);
        (!days.is_empty()).then_some(Excess { value, error: variance.sqrt().max(1e-9) })
    }

    /// How many errors an excess must reach to come about by no more than this chance.
    pub(super) fn errors_needed(&self, chance: f64) -> f64 {
        let curve = StudentsT::new(0.0, 1.0, self.freedom);
        curve.map_or(f64::INFINITY, |curve| curve.inverse_cdf(1.0 - chance))
    }

    /// How much more the mean of a run of days varies than it would if they were independent.
    fn inflation(&self, days: usize) -> f64 {
        let of_lag =
            |lag: usize| (1.0 - lag as f64 / days as f64) * self.persistence.powi(lag as i32);
        1.0 + 2.0 * (1..days).map(of_lag).sum::<f64>()
    }
}

/// The correlation of neighbours, less half of its standard error.
fn persistence(surprises: &[f64]) -> f64 {
    let products: f64 = surprises.windows(2).map(|pair| pair[0] * pair[1]).sum();
    let correlation = products / squares(surprises).max(1e-18);
    (correlation - 0.5 / (surprises.len() as f64).sqrt()).clamp(0.0, MOST_PERSISTENCE)
}
