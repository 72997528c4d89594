//! The console's files. They hold no data: the page asks the API for it, with the user's token.

use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY, X_FRAME_OPTIONS,
};
use axum::routing::get;

/// A report in a frame inherits this, and needs its inline styles.
const POLICY: &str = "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline'; \
    img-src data:; frame-src blob:; base-uri 'none'; form-action 'none'";

const HTML: &str = "text/html; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";
const STYLE: &str = "text/css; charset=utf-8";

/// The built files are committed, so that `cargo install` needs no Node.
const FILES: [(&str, &str, &str); 4] = [
    ("/", HTML, include_str!("../../console/dist/index.html")),
    ("/console/app.js", SCRIPT, include_str!("../../console/dist/app.js")),
    ("/console/app.css", STYLE, include_str!("../../console/dist/app.css")),
    ("/console/chart.css", STYLE, questline_report::chart::STYLE),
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
