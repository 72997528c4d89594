//! Advice on smurfs, win trading and deranking.

use questline_report::Cursor;

use super::{Advice, MINOR, Severity};
use crate::findings::{ABUSE, Findings};

/// Smurfs in a larger share of matches are a grave risk.
const WIDESPREAD: f64 = 0.05;

pub(super) fn advise(advice: &mut Advice, findings: &Findings, analysis: &Cursor) {
    let Some(abuse) = findings.abuse() else { return };
    let place = analysis.at(ABUSE);
    let reach = abuse.smurfs.affected_match_share;
    if abuse.smurfs.flagged > 0 {
        advice
            .about("smurf", place.at("smurfs"))
            .risk(
                if reach > WIDESPREAD { Severity::High } else { Severity::Medium },
                ("Likely smurfs meet real newcomers", "Tài khoản nghi là smurf gặp người mới thật"),
                (
                    "{flagged} of {new_accounts} new accounts play far above other newcomers.",
                    "Có {flagged} trên {new_accounts} tài khoản mới chơi vượt xa những người mới khác.",
                ),
            )
            .action(
                reach,
                ("Review the likely smurfs, and move them up", "Xem xét các tài khoản nghi là smurf và đẩy họ lên"),
                (
                    "Accounts in {=flagged.csv}: {flagged}, of which about {expected_false_flags:.1} may be honest. Raise their ratings; do not punish on this evidence alone.",
                    "Số tài khoản trong {=flagged.csv}: {flagged}, trong đó khoảng {expected_false_flags:.1} có thể là người chơi trung thực. Hãy nâng điểm của họ; đừng xử phạt chỉ dựa vào bằng chứng này.",
                ),
                (
                    "fairer play in up to {affected_match_share:%} of matches, the share that such accounts were in.",
                    "công bằng hơn ở tối đa {affected_match_share:%} số trận, là phần có các tài khoản này tham gia.",
                ),
            );
    }
    if abuse.win_trading.flagged + abuse.deranking.flagged > 0 {
        advice
            .about("win trading", place)
            .risk(
                Severity::Medium,
                ("Some results look staged", "Một số kết quả có vẻ bị dàn xếp"),
                (
                    "Pairs that may be trading wins: {win_trading/flagged}. Losing runs that look deliberate: {deranking/flagged}.",
                    "Số cặp có thể đang trao đổi trận thắng: {win_trading/flagged}. Số chuỗi thua có vẻ cố ý: {deranking/flagged}.",
                ),
            )
            .action(
                MINOR,
                ("Review the results that look staged", "Xem xét các kết quả có vẻ bị dàn xếp"),
                (
                    "Have a person watch those matches, and limit how often two accounts can meet.",
                    "Hãy cho người xem lại các trận đó và giới hạn số lần hai tài khoản có thể gặp nhau.",
                ),
                (
                    "it settles the leads on win trading ({win_trading/flagged}) and on deranking ({deranking/flagged}).",
                    "làm rõ các đầu mối về trao đổi trận thắng ({win_trading/flagged}) và cố ý tụt hạng ({deranking/flagged}).",
                ),
            );
    }
}
