//! What a batch's index calls each key figure.

use questline_messages::{Text, messages};

messages!(mod text = "headlines");

pub(super) const LABELS: &[(&str, Text)] = &[
    ("lopsided_share", text::LOPSIDED_SHARE),
    ("wait_p90_seconds", text::WAIT_P90_SECONDS),
    ("match_quality", text::MATCH_QUALITY),
    ("best_log_loss", text::BEST_LOG_LOSS),
    ("flagged_smurfs", text::FLAGGED_SMURFS),
    ("matches", text::MATCHES),
    ("players", text::PLAYERS),
    ("lobby_spread", text::LOBBY_SPREAD),
];
