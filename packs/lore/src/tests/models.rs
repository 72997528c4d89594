//! The rules around the models, tested with stand-ins for them.

use questline_core::monitor::Monitor;

use super::*;
use crate::semantic::Entailment;
use questline_pack::names::ANALYSIS;

/// Finds only the bell relevant, and calls everything a contradiction.
struct Contrary {
    is_reachable: bool,
}

fn is_on_topic(text: &str) -> bool {
    text.contains("bell") || text.contains("chime")
}

impl Models for Contrary {
    fn embedder(&self) -> &'static str {
        "contrary"
    }

    fn embed_query(&self, query: &str) -> Result<Vec<f32>, Failure> {
        let vector = if is_on_topic(query) { vec![1.0, 0.0] } else { vec![0.0, 1.0] };
        self.is_reachable
            .then_some(vector)
            .ok_or(Failure::new(Cause::Transient, "no route to the hub"))
    }

    fn embed_passages(
        &self,
        passages: &[String],
        _: &dyn Monitor,
    ) -> Result<Vec<Vec<f32>>, Failure> {
        passages.iter().map(|text| self.embed_query(text)).collect()
    }

    fn relevance(
        &self,
        _: &str,
        passages: &[String],
        _: &dyn Monitor,
    ) -> Result<Vec<f32>, Failure> {
        Ok(passages.iter().map(|text| if is_on_topic(text) { 8.0 } else { -10.0 }).collect())
    }

    fn entailment(
        &self,
        _: &str,
        texts: &[String],
        _: &dyn Monitor,
    ) -> Result<Vec<Entailment>, Failure> {
        Ok(vec![Entailment { entails: 0.0, contradicts: 1.0 }; texts.len()])
    }
}

fn ask(text: &str, query: &str, is_reachable: bool, semantic: bool) -> Published {
    let pack =
        TestPack::with(Some(Arc::new(Contrary { is_reachable })), Arc::new(MemoryStore::default()));
    let plan = |spec: &mut RunSpec| drop(spec.settings.insert("semantic".into(), semantic.into()));
    pack.write("canon", "a.txt", text).ask_with(query, plan)
}

#[test]
fn only_a_relevant_passage_on_the_same_subject_can_contradict() {
    for (text, verdict) in [
        ("That night Ilse Marrow left the bell alone.", "Contradicted"),
        ("That night Ilse Marrow baked bread.", "Undetermined"),
        ("That night Tobin Reed left the bell alone.", "Undetermined"),
    ] {
        let report = ask(text, "Ilse Marrow sounded the chime", true, true);
        assert_eq!((report.verdict(), report.mended()), (verdict, vec![]), "{text}");
        assert_eq!(report.json["evidence"][0]["quote"], text);
    }
}

#[test]
fn models_out_of_reach_degrade_the_run_and_are_not_touched_unasked() {
    for (semantic, level) in [(true, 1), (false, 0)] {
        let report = ask("Ilse rang the bell.", "Ilse rang the bell", false, semantic);
        assert_eq!(
            (report.verdict(), &report.json["degradation"]["level"]),
            ("Confirmed", &level.into())
        );
        assert_eq!(report.markdown.contains("no route to the hub"), semantic);
        assert_eq!(report.output(ANALYSIS)["semantic"], false);
    }
}
