//! The wording of each warning, and of each reason to leave a row out.

use questline_messages::messages;

use super::drop_reason::DropReason;
use super::warning::Warning;

messages! {
    mod text = "warnings";
    warning: enum Warning,
    drop_reason: enum DropReason,
}

pub(crate) use self::text::drop_reason::LABELS as DROP_REASONS;
pub(crate) use self::text::warning::LABELS as WARNINGS;
