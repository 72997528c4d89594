//! Every refusal has the same JSON shape.

use axum::Json;
use axum::extract::rejection::{JsonRejection, PathRejection, QueryRejection};
use axum::http::header::{RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use questline_core::port::PortError;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::RouterError;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorCode {
    Invalid,
    TooLarge,
    Unauthorized,
    NotFound,
    MissingInput,
    Conflict,
    Full,
    Unreadable,
    #[serde(other)]
    Unavailable,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("{error}")]
pub struct Problem {
    pub code: ErrorCode,
    pub error: String,
    #[serde(skip)]
    status: StatusCode,
}

impl Problem {
    pub(super) fn new(status: StatusCode, code: ErrorCode, error: impl ToString) -> Self {
        Self { code, error: error.to_string(), status }
    }

    pub fn unavailable(error: impl ToString) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, ErrorCode::Unavailable, error)
    }
}

impl From<RouterError> for Problem {
    fn from(error: RouterError) -> Self {
        let (status, code) = match error {
            RouterError::Invalid(_) => (StatusCode::BAD_REQUEST, ErrorCode::Invalid),
            RouterError::TooLarge(_) => (StatusCode::PAYLOAD_TOO_LARGE, ErrorCode::TooLarge),
            RouterError::NoSuchRun(_) | RouterError::NotFound(_) => {
                (StatusCode::NOT_FOUND, ErrorCode::NotFound)
            }
            RouterError::MissingInput(_) => {
                (StatusCode::UNPROCESSABLE_ENTITY, ErrorCode::MissingInput)
            }
            RouterError::Conflict(_) => (StatusCode::CONFLICT, ErrorCode::Conflict),
            RouterError::Full => (StatusCode::TOO_MANY_REQUESTS, ErrorCode::Full),
            RouterError::Unreadable(_) => {
                (StatusCode::INTERNAL_SERVER_ERROR, ErrorCode::Unreadable)
            }
            RouterError::Unavailable(_) => {
                (StatusCode::SERVICE_UNAVAILABLE, ErrorCode::Unavailable)
            }
        };
        Self::new(status, code, error)
    }
}

impl From<PortError> for Problem {
    fn from(error: PortError) -> Self {
        Self::unavailable(error)
    }
}

macro_rules! from_rejection {
    ($($rejection:ty),*) => {$(
        impl From<$rejection> for Problem {
            fn from(rejection: $rejection) -> Self {
                match rejection.status() {
                    StatusCode::PAYLOAD_TOO_LARGE => {
                        RouterError::TooLarge(format!("a request may have {} bytes at most", super::MAX_BODY_BYTES)).into()
                    }
                    _ => RouterError::Invalid(rejection.body_text()).into(),
                }
            }
        }
    )*};
}
from_rejection!(JsonRejection, PathRejection, QueryRejection);

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let header = match self.code {
            ErrorCode::Full | ErrorCode::Unavailable => Some([(RETRY_AFTER, HeaderValue::from(1))]),
            ErrorCode::Unauthorized => {
                Some([(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))])
            }
            _ => None,
        };
        (self.status, header, Json(self)).into_response()
    }
}
