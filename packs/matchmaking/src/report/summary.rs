//! The top of report.json.

use questline_report::{Cursor, Data, Headline, Summary, at};

use super::abuse::are_unseen;
use super::outputs::Outputs;
use super::{answer, files, intervals};
use crate::findings::Analysis;

pub(super) fn of(outputs: &Outputs) -> Summary {
    let analysis = &outputs.analysis;
    let lopsided_share = at!(analysis.decision.lopsided_share.value);
    let best_system = at!(analysis.rating_system.findings.systems).item(0);
    let headlines = vec![
        headline("lopsided_share", &lopsided_share),
        headline("wait_p90_seconds", &at!(analysis.decision.wait_p90_seconds.value)),
        headline("match_quality", &at!(analysis.match_quality.findings.overall.quality.value)),
        headline("best_log_loss", &at!(best_system.log_loss.value)),
        flagged_smurfs(analysis),
        headline("matches", &at!(analysis.log.reading.matches)),
        headline("players", &at!(analysis.log.reading.players)),
        headline("lobby_spread", &at!(analysis.match_quality.findings.overall.lobby_spread.value)),
    ];
    let mut summary = Summary::new(&outputs.verdict_name(), headlines);
    summary.labels = super::headlines::LABELS;
    summary.answer = Some(answer::of(outputs).for_json(analysis.language()));
    summary.concern = lopsided_share.number();
    summary.quality =
        at!(analysis.match_quality.findings).read().as_ref().and_then(intervals::quality);
    summary.comparison = at!(analysis.comparison).read().map(intervals::comparison);
    summary.data = Some(data(analysis));
    summary
}

/// Null, and not zero, where the log cannot show smurfs.
fn flagged_smurfs(analysis: &Cursor<Analysis>) -> Headline {
    let smurfs = at!(analysis.smurf_detection.findings.smurfs);
    let mut flagged = headline("flagged_smurfs", &at!(smurfs.flagged));
    if are_unseen(&smurfs) {
        flagged.value = None;
    }
    flagged
}

fn headline<T>(name: &str, figure: &Cursor<T>) -> Headline {
    Headline { name: name.to_owned(), value: figure.value().as_number().cloned() }
}

fn data(analysis: &Cursor<Analysis>) -> Data {
    let count = |figure: Cursor<u64>| figure.read().unwrap_or_default();
    let reading = at!(analysis.log.reading);
    let dropped = at!(reading.dropped).entries().into_iter();
    let mut warnings = files::warnings(&at!(analysis.log));
    warnings.extend(files::warnings(&at!(analysis.tickets)));
    Data {
        rows: count(at!(reading.rows)),
        matches: count(at!(reading.matches)),
        players: count(at!(reading.players)),
        dropped: dropped.map(|(reason, rows)| (reason.to_owned(), count(rows))).collect(),
        warnings: warnings.iter().map(|line| line.text(analysis.language())).collect(),
    }
}
