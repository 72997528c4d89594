//! Hooks, in the library's own process.

use questline::{Error, Settings};
use questline_core::degradation::{Level, Limitation};
use questline_core::event::EventKind;
use questline_core::hook::Patch;
use questline_probe::{builder, job};

#[tokio::test]
async fn a_hook_may_patch_a_run_and_fails_it_only_when_strict() {
    let run = async |strict| {
        let mut settings = Settings::default();
        settings.features.strict_hooks = strict;
        let builder = builder().hook("broken", |_, _| panic!("a bug")).hook("marks", |event, _| {
            let limitation = Limitation { level: Level::Partial, text: "Marked".to_owned() };
            Ok(matches!(event.kind, EventKind::RunStart { .. })
                .then_some(Patch::AddLimitation(limitation)))
        });
        builder.start(settings).await.unwrap().run(job("Hooked", &[])).await
    };
    assert_eq!(run(false).await.unwrap().run().degradation.limitations, ["Marked"]);
    assert!(
        matches!(run(true).await, Err(Error::Failed(cause)) if cause.contains("hook broken failed on run_start"))
    );
}
