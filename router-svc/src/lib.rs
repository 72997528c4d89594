//! Questline's planner, run state machine and HTTP API.
//!
//! A [`Router`] accepts runs and alone decides which step runs next. It knows packs only by their
//! manifests, and reaches workers only through the ports. [`KeywordPlanner`] or [`ModelPlanner`]
//! chooses a pack for each question, and [`http::Api`] serves the router and its [`Titles`] over HTTP.
//!
//! Every change to a run goes the same way: load it, apply the state machine, commit with a
//! compare-and-set, and then publish. A sweeper repeats this for any run that has gone still.
//!
//! ```no_run
//! # use std::time::Duration;
//! # use questline_api::Submission;
//! # use questline_router::{Router, RouterError, RouterParts};
//! # use tokio_util::sync::CancellationToken;
//! # async fn example(parts: RouterParts, submission: Submission) -> Result<(), RouterError> {
//! let router = Router::start(parts).await?;
//! let background = router.clone();
//! tokio::spawn(async move { background.run(CancellationToken::new()).await });
//!
//! let accepted = router.submit(submission).await?;
//! let run = router.run_view(&accepted.run_id, Duration::from_secs(60)).await?;
//! println!("{}", run.status);
//! # Ok(())
//! # }
//! ```

#![warn(missing_docs)]

mod access;
mod background;
mod backup;
mod batches;
mod daily_table;
mod datasets;
mod deletion;
mod driver;
mod error;
mod files;
mod gaps;
pub mod hooks;
pub mod http;
mod input_uses;
mod machine;
mod metrics;
mod model_planner;
mod output_uses;
mod paging;
mod paid_planning;
mod planner;
mod publish;
mod queues;
mod router;
mod run_locks;
mod runs;
mod search;
mod settings;
mod storage;
mod submit;
mod titles;
mod turns;
mod waiters;

pub use access::{Access, NamedToken, TokensFile};
pub use datasets::Sample;
pub use error::RouterError;
pub use model_planner::ModelPlanner;
pub use planner::KeywordPlanner;
pub use router::{Router, RouterParts};
pub use settings::{Pinned, RouterSettings};
pub use titles::{SourceFile, Sources, TitleSettings, Titles, TitlesParts};
