//! The section on smurfs, win trading and deranking.

use questline_report::{Block, Cursor, Section};

use crate::labels;

pub(super) fn write(abuse: &Cursor, section: &mut Section) {
    let smurfs = abuse.at("smurfs");
    let count = match smurfs.has("population") {
        true => smurfs.say(
            "Of {new_accounts} new accounts, {flagged} are flagged as likely smurfs, and about {expected_false_flags:.1} of those may be honest. Flagged or not, smurfs make up {population/smurf_share:%} of new accounts.",
            "Trong {new_accounts} tài khoản mới, có {flagged} bị gắn cờ nghi là smurf, và khoảng {expected_false_flags:.1} trong số đó có thể là người chơi trung thực. Tính cả chưa gắn cờ, smurf chiếm {population/smurf_share:%} số tài khoản mới.",
        ),
        false => smurfs.say(
            "Too few of the {new_accounts} new accounts played enough to be compared, so {flagged} are flagged and the share of smurfs is unknown: {?}.",
            "Quá ít trong {new_accounts} tài khoản mới chơi đủ để so sánh, nên có {flagged} tài khoản bị gắn cờ và chưa rõ tỉ lệ smurf: {?}.",
        ),
    };
    section.blocks = vec![
        Block::Remark(abuse.say(
            "Flags are leads for review, not proof. They are raised at a false discovery rate of {false_discovery_rate:%}.",
            "Cờ chỉ là đầu mối để xem xét, không phải bằng chứng. Chúng được gắn với tỉ lệ phát hiện sai {false_discovery_rate:%}.",
        )),
        Block::Claims(vec![
            count + labels::line(labels::NEWNESS, &smurfs, "recognised_by"),
            abuse.say(
                "Win trading: {win_trading/flagged} flagged, of {win_trading/pairs_examined} pairs that met unusually often.",
                "Trao đổi trận thắng: {win_trading/flagged} cặp bị gắn cờ, trên {win_trading/pairs_examined} cặp gặp nhau nhiều bất thường.",
            ),
            abuse.say(
                "Deliberate deranking: {deranking/flagged} flagged, of {deranking/players_examined} players examined.",
                "Cố ý tụt hạng: {deranking/flagged} người bị gắn cờ, trên {deranking/players_examined} người được xét.",
            ),
        ]),
    ];
    let mut leads = |path: &str, english, vietnamese, columns: &[_]| {
        if abuse.at(path).has("0") {
            section.detail.push(Block::Subheading(abuse.say(english, vietnamese)));
            section.detail.push(abuse.list(path, columns));
        }
    };
    leads(
        "smurfs/leads",
        "Likeliest smurfs (all in {=flagged.csv})",
        "Nghi là smurf nhất (đầy đủ trong {=flagged.csv})",
        &[
            ("Account", "Tài khoản", "{player}"),
            ("Probability", "Xác suất", "{probability:%}"),
            ("Matches", "Số trận", "{matches}"),
            ("Won", "Thắng", "{win_rate:%}"),
            ("A newcomer would win", "Người mới sẽ thắng", "{expected_win_rate:%}"),
            ("Elo above newcomers", "Elo hơn người mới", "{skill_above_newcomers:+.0}"),
        ],
    );
    leads(
        "win_trading/leads",
        "Win trading (all in {=win_trading.csv})",
        "Trao đổi trận thắng (đầy đủ trong {=win_trading.csv})",
        &[
            ("Winner", "Bên thắng", "{winner}"),
            ("Loser", "Bên thua", "{loser}"),
            ("Meetings", "Số lần gặp", "{meetings}"),
            ("Wins", "Thắng", "{wins}"),
            ("Expected wins", "Thắng kỳ vọng", "{expected_wins:.1}"),
        ],
    );
    leads(
        "deranking/leads",
        "Deranking (all in {=deranking.csv})",
        "Cố ý tụt hạng (đầy đủ trong {=deranking.csv})",
        &[
            ("Account", "Tài khoản", "{player}"),
            ("From match", "Từ trận", "{first_match_id}"),
            ("Matches", "Số trận", "{matches}"),
            ("Losses", "Thua", "{losses}"),
            ("Expected losses", "Thua kỳ vọng", "{expected_losses:.1}"),
        ],
    );
}
