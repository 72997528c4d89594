//! The console's files. They hold no data: the page asks the API for it, with the user's token.

use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY, X_FRAME_OPTIONS,
};
use axum::routing::get;

/// A report in a frame inherits this, and needs its inline styles.
const POLICY: &str = "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline'; \
    img-src data:; frame-src blob:; base-uri 'none'; form-action 'none'";

macro_rules! file {
    ($name:literal, $media:literal) => {
        (
            concat!("/console/", $name),
            concat!($media, "; charset=utf-8"),
            include_str!(concat!("../../console/", $name)),
        )
    };
}

const FILES: [(&str, &str, &str); 12] = [
    ("/", "text/html; charset=utf-8", include_str!("../../console/index.html")),
    file!("style.css", "text/css"),
    file!("api.js", "text/javascript"),
    file!("app.js", "text/javascript"),
    file!("choices.js", "text/javascript"),
    file!("cluster.js", "text/javascript"),
    file!("dom.js", "text/javascript"),
    file!("knowledge.js", "text/javascript"),
    file!("new-run.js", "text/javascript"),
    file!("reading.js", "text/javascript"),
    file!("run.js", "text/javascript"),
    file!("runs.js", "text/javascript"),
];

pub(super) fn routes<State: Clone + Send + Sync + 'static>() -> axum::Router<State> {
    FILES.into_iter().fold(axum::Router::new(), |routes, (path, media, content)| {
        let headers = [
            (CONTENT_TYPE, media),
            (CONTENT_SECURITY_POLICY, POLICY),
            (X_FRAME_OPTIONS, "DENY"),
            (REFERRER_POLICY, "no-referrer"),
            (CACHE_CONTROL, "no-cache"),
        ];
        routes.route(path, get(async move || (headers, content)))
    })
}
