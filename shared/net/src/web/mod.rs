//! The web: a guarded client, retries, and the tools `web_search` and `web_fetch`.

mod client;
mod fetch;
mod guard;
mod http;
mod news;
mod retry;
mod search;
mod settings;
mod snippet;
mod tools;

pub use self::client::Web;
pub use self::http::{Http, Reply, WebError};
pub use self::news::recent_news;
pub use self::retry::with_retries;
pub use self::settings::WebSettings;
pub use self::snippet::{one_line, plain_text};
