//! Gathers the findings on match quality.

use questline_core::monitor::{Cancelled, Monitor};

use super::advantages::{premade_advantage, side_advantages};
use super::blowouts::Losses;
use super::breakdown::Splitter;
use super::findings::{ChanceBin, QualityFindings};
use super::yardstick::Yardstick;
use super::{drift, established, newcomers, periods};
use crate::match_log::MatchLog;
use crate::rating::{Ratings, advantage};
use crate::thresholds::Thresholds;

const STAGE: &str = "quality";
const HISTOGRAM_BINS: usize = 10;

/// Reports on the `selected` matches. Advantages and the rating's drift, like the skills, come from the whole log.
pub(crate) fn analyse(
    log: &MatchLog,
    ratings: &Ratings,
    yardstick: &Yardstick,
    selected: &[u32],
    thresholds: &Thresholds,
    monitor: &dyn Monitor,
) -> Result<QualityFindings, Cancelled> {
    let Thresholds { lopsided_above, established_after, .. } = *thresholds;
    monitor.advance(STAGE, 0, 3)?;
    let advantages = advantage::measure(log, &ratings.fit, monitor)?;
    monitor.advance(STAGE, 1, 3)?;
    let breakdowns = Splitter { log, ratings, yardstick, selected, established_after }.breakdowns();
    monitor.advance(STAGE, 2, 3)?;
    let losses = Losses { log, history: &ratings.history, selected, lopsided_above };
    let lobbies =
        selected.iter().map(|&match_index| log.seats_of_match(match_index as usize).len());
    let favourite_histogram = favourite_histogram(yardstick, selected);
    let findings = QualityFindings {
        lopsided_above,
        overall: yardstick.balance(selected),
        established: established::measure(log, yardstick, selected, established_after),
        uses_logged_rating: yardstick.hindsight.uses_logged_rating(),
        largest_lobby: lobbies.max().unwrap_or(0),
        periods: periods::periods(log, yardstick, selected),
        newcomers: Some(newcomers::measure(log, yardstick, selected)),
        trend: None,
        win_chances: win_chances(&favourite_histogram, selected.len()),
        favourite_histogram,
        breakdowns,
        premade_advantage: premade_advantage(log, ratings, &advantages).into(),
        side_advantages: side_advantages(log, ratings, &advantages).into(),
        rating_drift: drift::measure(log, ratings).into(),
        leaving_after_blowouts: losses.leaving().into(),
        quitting_in_blowouts: losses.quitting().into(),
    };
    monitor.advance(STAGE, 3, 3)?;
    Ok(findings)
}

fn edge(bin: usize) -> f64 {
    0.5 + 0.5 * bin as f64 / HISTOGRAM_BINS as f64
}

fn win_chances(histogram: &[usize], all: usize) -> Vec<ChanceBin> {
    let bin = |(bin, &matches): (usize, &usize)| ChanceBin {
        from: edge(bin),
        to: edge(bin + 1),
        matches,
        share: matches as f64 / all.max(1) as f64,
    };
    histogram.iter().enumerate().map(bin).collect()
}

/// Each match is spread over the bins by its chance of belonging to each.
fn favourite_histogram(yardstick: &Yardstick, selected: &[u32]) -> Vec<usize> {
    let edges: Vec<f64> = (1..HISTOGRAM_BINS).map(edge).collect();
    let shares = yardstick.hindsight.shares_above(selected, &edges);
    let mut above = vec![selected.len()];
    above.extend(shares.iter().map(|share| (share * selected.len() as f64).round() as usize));
    above.push(0);
    above.windows(2).map(|counts| counts[0].saturating_sub(counts[1])).collect()
}
