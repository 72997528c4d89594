//! The process's exit status.

use crate::Error;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    Ok = 0,
    NotOk = 1,
    BadInput = 2,
    Interrupted = 130,
}

impl Exit {
    pub(super) fn ok_if(is_ok: bool) -> Self {
        if is_ok { Self::Ok } else { Self::NotOk }
    }

    pub(super) fn for_error(error: &Error) -> Self {
        match error {
            Error::Invalid(_) | Error::Unauthorized(_) => Self::BadInput,
            Error::Failed(_) | Error::Unavailable(_) => Self::NotOk,
        }
    }
}
