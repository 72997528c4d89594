//! The pack's own gates. Each asks one section for its key figures, or for DATA UNAVAILABLE.

use questline_report::Shows;

use super::Part;
use crate::skills::ANALYSIS;

pub(crate) static GATES: [Shows; 4] = [
    Shows {
        id: "G1",
        description: "Rating systems are scored, with their uncertainty.",
        section: Part::Rating.id(),
        step: ANALYSIS,
        figures: &[
            (
                "/rating_system/findings/systems/0/log_loss/value",
                "The best log loss is {:.4}.",
                "Log loss tốt nhất là {:.4}.",
            ),
            (
                "/rating_system/findings/systems/0/log_loss/high",
                "Its interval reaches {:.4}.",
                "Khoảng tin cậy lên tới {:.4}.",
            ),
        ],
    },
    Shows {
        id: "G2",
        description: "Match quality is scored.",
        section: Part::Quality.id(),
        step: ANALYSIS,
        figures: &[
            (
                "/match_quality/findings/overall/quality/value",
                "Mean quality is {:.2}.",
                "Chất lượng trung bình là {:.2}.",
            ),
            (
                "/match_quality/findings/overall/lopsided_share/value",
                "Lopsided matches: {:%}.",
                "Trận chênh lệch: {:%}.",
            ),
        ],
    },
    Shows {
        id: "G3",
        description: "The wait is given, with its trade against quality.",
        section: Part::Queue.id(),
        step: ANALYSIS,
        figures: &[
            (
                "/queue_tuning/findings/p90_wait_seconds/value",
                "Nine in ten waits end within {:.0} seconds.",
                "Chín phần mười lượt chờ kết thúc trong {:.0} giây.",
            ),
            (
                "/queue_tuning/findings/simulation/recommendation/outcome/skill_range",
                "The recommended policy's simulated skill range is {:.0}.",
                "Biên độ mô phỏng của chính sách đề xuất là {:.0}.",
            ),
        ],
    },
    Shows {
        id: "G4",
        description: "Smurfs and abuse were looked for.",
        section: Part::Abuse.id(),
        step: ANALYSIS,
        figures: &[
            (
                "/smurf_detection/findings/smurfs/flagged",
                "Accounts flagged as smurfs: {}.",
                "Số tài khoản nghi là smurf: {}.",
            ),
            (
                "/smurf_detection/findings/win_trading/flagged",
                "Pairs flagged for win trading: {}.",
                "Số cặp nghi trao đổi trận thắng: {}.",
            ),
        ],
    },
];
