//! Finds a rare label that is nearly a common one, as `Bleu` is `Blue`.

use crate::log::columns::finder::shorten;
use crate::log::warning::Warning;
use crate::match_log::{Category, MatchLog, Names};

/// A column with more labels was not typed by hand, and many of its labels are alike by chance.
const MAX_LABELS: usize = 300;
/// The common label is at least this many times as common.
const MIN_RATIO: u32 = 8;
const MAX_WARNINGS: usize = 10;

pub(crate) fn warn(log: &MatchLog, warnings: &mut Vec<Warning>) {
    let mut found = Vec::new();
    match &log.team_names {
        Some(teams) if log.seat_player.len() > log.team_rank.len() => {
            find("team", &teams.names, &teams.ids, 3, &mut found)
        }
        _ => find("team", &log.team_labels, &log.team_label, 3, &mut found),
    }
    let seats = &log.seats;
    let labels = [
        ("mode", &log.mode),
        ("map", &log.map),
        ("region", &seats.region),
        ("hero", &seats.hero),
        ("role", &seats.role),
        ("platform", &seats.platform),
        ("arm", &seats.arm),
    ];
    for (field, column) in labels {
        if let Some(Category { names, ids }) = column {
            find(field, names, ids, 4, &mut found);
        }
    }
    // Short names are often alike: Jon, Joe and Zoe are three people.
    find("player", &log.players, &log.seat_player, 8, &mut found);
    warnings.extend(found.into_iter().take(MAX_WARNINGS));
}

fn find(field: &str, names: &Names, ids: &[u32], min_letters: usize, found: &mut Vec<Warning>) {
    if names.len() > MAX_LABELS {
        return;
    }
    let mut counts = vec![0_u32; names.len()];
    for &id in ids.iter().filter(|&&id| id != Category::MISSING) {
        counts[id as usize] += 1;
    }
    let labels: Vec<_> =
        counts.into_iter().zip(0..).map(|(count, id)| (names.name(id), count)).collect();
    for &(rare, count) in &labels {
        let is_meant = |&&(common, common_count): &&(&str, u32)| {
            common_count / MIN_RATIO >= count.max(1)
                && common.chars().count() >= min_letters
                && are_one_slip_apart(rare, common)
        };
        if let Some((common, _)) = labels.iter().filter(is_meant).max_by_key(|(_, count)| *count) {
            let field = field.to_owned();
            found.push(Warning::NearMissLabel {
                field,
                rare: shorten(rare),
                common: shorten(common),
                count: count.into(),
            });
        }
    }
}

/// Labels that differ in a digit, or in a last letter that stands alone, are told apart on purpose: `Team 2`, `Group B`.
fn are_one_slip_apart(a: &str, b: &str) -> bool {
    let marks = |label: &str| -> String {
        let initial = label.rsplit([' ', '_', '-']).next().filter(|word| word.chars().count() == 1);
        label
            .chars()
            .filter(char::is_ascii_digit)
            .chain(initial.unwrap_or_default().chars())
            .collect()
    };
    a.len().max(b.len()) <= 60
        && marks(a) == marks(b)
        && strsim::osa_distance(&a.to_lowercase(), &b.to_lowercase()) == 1
}
