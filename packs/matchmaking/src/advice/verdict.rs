//! Why the verdict is what it is, how far to trust it, and what would settle it.

use questline_core::request::Language;
use questline_report::{Cursor, Statement};

use super::{Advice, FIRST, Severity};
use crate::findings::Findings;
use crate::verdict::Reason;

/// Above this share of rows left out, the figures may not describe the whole game.
const MANY_DROPPED: f64 = 0.05;

pub(crate) fn reason(findings: &Findings, analysis: &Cursor) -> Statement {
    let (english, vietnamese) = match findings.decision.as_ref().map(|decision| decision.reason) {
        None => (
            "The analysis failed, so there are no figures to judge: {?}.",
            "Bước phân tích thất bại nên không có số liệu để đánh giá: {?}.",
        ),
        Some(Reason::NoLog) => (
            "A verdict needs a match log, and none was supplied: {?}. What follows is a design review.",
            "Cần có nhật ký trận đấu mới kết luận được, nhưng chưa có: {?}. Phần dưới đây là bản đánh giá thiết kế.",
        ),
        Some(Reason::TooFewEstablishedPlayers) => (
            "Too few players have played enough to be rated. The log has {established/players} established players, and {established/matches} matches among them ({established/share_of_matches:%} of all). A balanced verdict needs {thresholds/min_established_players} players, {thresholds/min_established_matches} matches and {thresholds/min_established_share:%}.",
            "Quá ít người đã chơi đủ số trận để được xếp hạng. Nhật ký có {established/players} người chơi ổn định và {established/matches} trận giữa họ ({established/share_of_matches:%} tổng số). Muốn kết luận cân bằng cần {thresholds/min_established_players} người, {thresholds/min_established_matches} trận và {thresholds/min_established_share:%}.",
        ),
        Some(Reason::LopsidedShareUncertain) => (
            "Among established players, {established/lopsided_share:%} of matches were lopsided. The limit of {thresholds/max_lopsided_share:%} lies inside that interval, so this log cannot tell.",
            "Giữa những người chơi ổn định, {established/lopsided_share:%} số trận bị chênh lệch. Giới hạn {thresholds/max_lopsided_share:%} nằm trong khoảng đó nên nhật ký này chưa đủ để kết luận.",
        ),
        Some(Reason::WaitUncertain) => (
            "Matches are balanced, with {established/lopsided_share:%} lopsided. Nine in ten waits end within {wait_p90_seconds:.0} seconds, and the target of {thresholds/wait_target_seconds} lies inside that interval.",
            "Các trận cân bằng, với {established/lopsided_share:%} bị chênh lệch. Chín phần mười lượt chờ kết thúc trong {wait_p90_seconds:.0} giây, và mục tiêu {thresholds/wait_target_seconds} nằm trong khoảng đó.",
        ),
        Some(Reason::TooManyLopsided) => (
            "Among established players, {established/lopsided_share:%} of matches had a favourite above {thresholds/lopsided_above:%}. The limit is {thresholds/max_lopsided_share:%}.",
            "Giữa những người chơi ổn định, {established/lopsided_share:%} số trận có bên mạnh hơn với cơ hội thắng trên {thresholds/lopsided_above:%}. Giới hạn là {thresholds/max_lopsided_share:%}.",
        ),
        Some(Reason::WaitsNotLogged) => (
            "Matches are balanced: {established/lopsided_share:%} were lopsided, against a limit of {thresholds/max_lopsided_share:%}. Waits are not logged, so the price of that balance is unknown: {?}.",
            "Các trận cân bằng: {established/lopsided_share:%} bị chênh lệch, so với giới hạn {thresholds/max_lopsided_share:%}. Thời gian chờ không được ghi lại nên chưa rõ cái giá của sự cân bằng đó: {?}.",
        ),
        Some(Reason::WaitsOverTarget) => (
            "Matches are balanced: {established/lopsided_share:%} were lopsided, against a limit of {thresholds/max_lopsided_share:%}. But one wait in ten is longer than {wait_p90_seconds:.0} seconds, and the target is {thresholds/wait_target_seconds}.",
            "Các trận cân bằng: {established/lopsided_share:%} bị chênh lệch, so với giới hạn {thresholds/max_lopsided_share:%}. Nhưng một phần mười lượt chờ dài hơn {wait_p90_seconds:.0} giây, trong khi mục tiêu là {thresholds/wait_target_seconds}.",
        ),
        Some(Reason::ManyAbandon) => (
            "Matches are balanced: {established/lopsided_share:%} were lopsided. But {/queue_tuning/findings/waits/abandoned_share:%} of tickets were abandoned, so the waits of those who stayed say too little.",
            "Các trận cân bằng: {established/lopsided_share:%} bị chênh lệch. Nhưng {/queue_tuning/findings/waits/abandoned_share:%} lượt tìm trận bị bỏ dở, nên thời gian chờ của những người ở lại chưa nói lên nhiều.",
        ),
        Some(Reason::BalancedAndQuick) => (
            "Matches are balanced: {established/lopsided_share:%} were lopsided, against a limit of {thresholds/max_lopsided_share:%}. Nine in ten waits end within {wait_p90_seconds:.0} seconds, inside the target of {thresholds/wait_target_seconds}.",
            "Các trận cân bằng: {established/lopsided_share:%} bị chênh lệch, so với giới hạn {thresholds/max_lopsided_share:%}. Chín phần mười lượt chờ kết thúc trong {wait_p90_seconds:.0} giây, đạt mục tiêu {thresholds/wait_target_seconds}.",
        ),
    };
    analysis.at("decision").statement(english, vietnamese)
}

/// The steps from the file to the verdict.
pub(crate) fn evidence_chain(findings: &Findings, analysis: &Cursor) -> Vec<Statement> {
    const FROM_A_LOG: [(&str, &str, &str); 5] = [
        (
            "/log",
            "{name} gave {reading/matches} matches among {reading/players} players. Of its {reading/rows} rows, {dropped_rows} were left out.",
            "Tệp {name} có {reading/matches} trận giữa {reading/players} người chơi. Trong {reading/rows} dòng, có {dropped_rows} dòng bị loại.",
        ),
        (
            crate::findings::RATING,
            "Each match was forecast before its result was used. Settings were chosen on {tuning_matches} early matches, and the last {held_out_matches} were kept back to score them.",
            "Mỗi trận được dự đoán trước khi dùng đến kết quả. Thiết lập được chọn trên {tuning_matches} trận đầu, còn {held_out_matches} trận cuối được giữ riêng để chấm điểm.",
        ),
        (
            "/decision",
            "A player is established after {established/after_matches} matches. Only the {established/matches} matches among mostly established players count, since a model that knows nobody calls every match even.",
            "Một người chơi được coi là ổn định sau {established/after_matches} trận. Chỉ {established/matches} trận mà đa số là người chơi ổn định được tính, vì mô hình chưa biết gì sẽ coi mọi trận là ngang nhau.",
        ),
        (
            "/decision",
            "Of those, {established/lopsided_share:%} had a favourite above {thresholds/lopsided_above:%}. The whole interval must lie on one side of {thresholds/max_lopsided_share:%} for a verdict.",
            "Trong số đó, {established/lopsided_share:%} có bên mạnh hơn với cơ hội thắng trên {thresholds/lopsided_above:%}. Cả khoảng tin cậy phải nằm về một phía của {thresholds/max_lopsided_share:%} thì mới có kết luận.",
        ),
        (
            "/decision",
            "If matches are balanced, the wait decides. Its {=90th} percentile in seconds is {wait_p90_seconds:.0}, against a target of {thresholds/wait_target_seconds}.",
            "Nếu các trận cân bằng thì thời gian chờ quyết định. Phân vị {=90} tính bằng giây là {wait_p90_seconds:.0}, so với mục tiêu {thresholds/wait_target_seconds}.",
        ),
    ];
    if findings.quality().is_none() {
        return vec![reason(findings, analysis)];
    }
    FROM_A_LOG
        .map(|(place, english, vietnamese)| analysis.at(place).statement(english, vietnamese))
        .into()
}

pub(crate) fn disclosure(was_log_measured: bool, language: Language) -> &'static str {
    if was_log_measured {
        language.pick(
            "These figures were computed from the supplied files, and describe only the period that they cover. Win chances are a model's estimates. Expected effects are estimates or simulations, not experiments: try a change on a share of players first. A flagged account is a lead for review, not proof.",
            "Các số liệu được tính từ những tệp đã cung cấp và chỉ mô tả giai đoạn trong đó. Xác suất thắng là ước lượng của mô hình. Tác động dự kiến là ước lượng hoặc mô phỏng, không phải thử nghiệm: hãy thử thay đổi với một phần người chơi trước. Tài khoản bị gắn cờ chỉ là đầu mối để xem xét, không phải bằng chứng.",
        )
    } else {
        language.pick(
            "No match was measured. The advice rests on published work, and on any stated values, which were not checked. Results from other games may not carry over to yours: audit a match log before you change a live game.",
            "Chưa có trận nào được đo. Lời khuyên dựa trên các công trình đã công bố và các giá trị do bạn nêu, vốn chưa được kiểm chứng. Kết quả từ trò chơi khác có thể không đúng với trò chơi của bạn: hãy kiểm định nhật ký trận đấu trước khi thay đổi.",
        )
    }
}

pub(super) fn advise(advice: &mut Advice, findings: &Findings, analysis: &Cursor) {
    let subject = advice.about("uncertainty", analysis.at("decision"));
    let unmeasured = ("Match quality is unknown", "Chưa rõ chất lượng trận");
    let no_share = ("The share of lopsided matches: {?}.", "Tỉ lệ trận chênh lệch: {?}.");
    match findings.decision.as_ref().map(|decision| decision.reason) {
        None => subject.risk(Severity::High, unmeasured, no_share).action(
            FIRST,
            ("Run the audit again", "Chạy lại bản kiểm định"),
            ("The limitation above gives the cause of the failure.", "Phần giới hạn ở trên nêu nguyên nhân thất bại."),
            ("measured figures in place of {?}.", "có số liệu đo được thay cho {?}."),
        ),
        Some(Reason::NoLog) => subject.risk(Severity::High, unmeasured, no_share).action(
            FIRST,
            ("Audit a match log", "Kiểm định một nhật ký trận đấu"),
            (
                "Export one row for each player of each match, with {=match_id, played_at, team, player, rank}, and pass it with {=--matches}. Add {=rating_before, party, wait_seconds} if you have them.",
                "Hãy xuất mỗi người chơi của mỗi trận thành một dòng, gồm {=match_id, played_at, team, player, rank}, rồi truyền bằng {=--matches}. Thêm {=rating_before, party, wait_seconds} nếu có.",
            ),
            (
                "a measured verdict is possible from {thresholds/min_established_matches} matches among players with {thresholds/established_after} matches behind them.",
                "có thể kết luận bằng số đo khi có từ {thresholds/min_established_matches} trận giữa những người đã chơi {thresholds/established_after} trận.",
            ),
        ),
        Some(Reason::TooFewEstablishedPlayers | Reason::LopsidedShareUncertain) => subject
            .risk(
                Severity::Medium,
                ("The log cannot rule out poor matches", "Nhật ký chưa loại trừ được khả năng trận kém"),
                if analysis.has("scenarios/worst/lopsided_share") { ("At worst, the share of lopsided matches is {scenarios/worst/lopsided_share:%}.", "Trong trường hợp xấu nhất, tỉ lệ trận chênh lệch là {scenarios/worst/lopsided_share:%}.") } else { no_share },
            )
            .action(
                FIRST,
                ("Audit a longer log", "Kiểm định một nhật ký dài hơn"),
                (
                    "Export every match of a longer period, not a sample, so that each player appears often. Here, {established/share_of_matches:%} of matches were among established players.",
                    "Hãy xuất mọi trận của một giai đoạn dài hơn thay vì lấy mẫu, để mỗi người xuất hiện nhiều lần. Ở đây, {established/share_of_matches:%} số trận diễn ra giữa những người chơi ổn định.",
                ),
                (
                    "a narrower interval on the lopsided share. Now: {established/lopsided_share:%}.",
                    "khoảng tin cậy hẹp hơn cho tỉ lệ trận chênh lệch. Hiện tại: {established/lopsided_share:%}.",
                ),
            ),
        Some(Reason::TooManyLopsided) => {}
        Some(_) => {
            subject.risk(
                Severity::Low,
                ("Balance can slip as the population changes", "Sự cân bằng có thể giảm khi cộng đồng thay đổi"),
                (
                    "At worst, {scenarios/worst/lopsided_share:%} of matches are lopsided now, against a limit of {thresholds/max_lopsided_share:%}.",
                    "Trong trường hợp xấu nhất, hiện có {scenarios/worst/lopsided_share:%} số trận chênh lệch, so với giới hạn {thresholds/max_lopsided_share:%}.",
                ),
            );
        }
    }
    let rows = analysis.number("log/dropped_rows").zip(analysis.number("log/reading/rows"));
    if rows.is_some_and(|(dropped, rows)| dropped > rows * MANY_DROPPED) {
        advice.about("uncertainty", analysis.at("log")).risk(
            Severity::Medium,
            ("Many rows could not be used", "Nhiều dòng không dùng được"),
            (
                "{dropped_rows} of {reading/rows} rows were left out. If they differ from the rest, the figures are biased.",
                "Có {dropped_rows} trên {reading/rows} dòng bị loại. Nếu chúng khác phần còn lại thì số liệu sẽ bị lệch.",
            ),
        );
    }
}
