//! The top of report.json.

use questline_report::{Cursor, Data, Headline, Summary, at};

use super::files;
use super::outputs::Outputs;
use crate::findings::Analysis;

pub(super) fn of(outputs: &Outputs) -> Summary {
    let analysis = &outputs.analysis;
    let lopsided_share = at!(analysis.decision.established.lopsided_share.value);
    let best_system = at!(analysis.rating_system.findings.systems).item(0);
    let headlines = vec![
        headline("lopsided_share", &lopsided_share),
        headline("wait_p90_seconds", &at!(analysis.decision.wait_p90_seconds.value)),
        headline("match_quality", &at!(analysis.match_quality.findings.overall.quality.value)),
        headline("best_log_loss", &at!(best_system.log_loss.value)),
        headline("flagged_smurfs", &at!(analysis.smurf_detection.findings.smurfs.flagged)),
        headline("matches", &at!(analysis.log.reading.matches)),
        headline("players", &at!(analysis.log.reading.players)),
    ];
    let mut summary = Summary::new(&outputs.verdict_name(), headlines);
    summary.labels = super::headlines::LABELS;
    summary.concern = lopsided_share.number();
    summary.data = Some(data(analysis));
    summary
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
