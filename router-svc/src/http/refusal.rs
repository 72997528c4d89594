//! A [`Problem`] as an HTTP response.

use axum::extract::rejection::{JsonRejection, PathRejection, QueryRejection};
use axum::http::header::{RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use questline_api::{ErrorCode, Problem};
use questline_core::port::PortError;
use questline_knowledge::KnowledgeBaseError;

use crate::error::RouterError;

/// An answer carries this, to say in the log of changes what the address does not.
#[derive(Clone)]
pub(super) struct Detail(pub String);

/// The most bytes in a request, other than an upload.
pub(super) const MAX_BODY_BYTES: usize = 1 << 20;

/// What a handler fails with.
pub(super) struct Refusal {
    status: StatusCode,
    problem: Problem,
}

impl Refusal {
    /// A refusal with the usual status for its code.
    pub(super) fn new(code: ErrorCode, error: impl ToString) -> Self {
        let status = match code {
            ErrorCode::Invalid => StatusCode::BAD_REQUEST,
            ErrorCode::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            ErrorCode::Unauthorized => StatusCode::UNAUTHORIZED,
            ErrorCode::NotFound => StatusCode::NOT_FOUND,
            ErrorCode::MissingInput => StatusCode::UNPROCESSABLE_ENTITY,
            ErrorCode::Conflict => StatusCode::CONFLICT,
            ErrorCode::Full => StatusCode::TOO_MANY_REQUESTS,
            ErrorCode::Unreadable => StatusCode::INTERNAL_SERVER_ERROR,
            ErrorCode::StorageFull | ErrorCode::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        };
        Self { status, problem: Problem::new(code, error) }
    }

    pub(super) fn with_status(self, status: StatusCode) -> Self {
        Self { status, ..self }
    }

    /// Refuses a request that axum could not read.
    fn of_rejection(status: StatusCode, reason: String) -> Self {
        if status == StatusCode::PAYLOAD_TOO_LARGE {
            let limit = format!("a request may have {MAX_BODY_BYTES} bytes at most");
            return Self::new(ErrorCode::TooLarge, limit);
        }
        Self::new(ErrorCode::Invalid, reason)
    }
}

macro_rules! from_errors {
    ($($error:ty),*) => {$(
        impl From<$error> for Refusal {
            fn from(error: $error) -> Self {
                let problem = Problem::from(error);
                Self::new(problem.code, problem.error)
            }
        }
    )*};
}
from_errors!(PortError, KnowledgeBaseError);

impl From<RouterError> for Refusal {
    fn from(error: RouterError) -> Self {
        let is_forbidden = matches!(error, RouterError::Forbidden(_));
        let problem = Problem::from(error);
        let refusal = Self::new(problem.code, problem.error);
        if is_forbidden { refusal.with_status(StatusCode::FORBIDDEN) } else { refusal }
    }
}

macro_rules! from_rejections {
    ($($rejection:ty),*) => {$(
        impl From<$rejection> for Refusal {
            fn from(rejection: $rejection) -> Self {
                Self::of_rejection(rejection.status(), rejection.body_text())
            }
        }
    )*};
}
from_rejections!(JsonRejection, PathRejection, QueryRejection);

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let header = match self.problem.code {
            ErrorCode::Full | ErrorCode::StorageFull | ErrorCode::Unavailable => {
                Some([(RETRY_AFTER, HeaderValue::from(1))])
            }
            ErrorCode::Unauthorized => {
                Some([(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))])
            }
            _ => None,
        };
        let is_forbidden = self.status == StatusCode::FORBIDDEN;
        let cause = is_forbidden.then(|| Extension(Detail(self.problem.error.clone())));
        (self.status, header, cause, Json(self.problem)).into_response()
    }
}
