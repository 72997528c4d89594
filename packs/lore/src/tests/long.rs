//! The semantic evaluations. They download the models, and take many minutes the first time.

use questline_core::monitor::Monitor;

use super::evaluation::{abstentions, recall, score, store};
use super::*;
use crate::semantic::Entailment;

/// The real models, with each answer kept in the build folder, so that a change of rules is quick to measure.
/// Delete `target/lore-indexes` after changing a model or its code.
struct Cached(Arc<dyn Models>);

pub(super) fn models() -> Arc<dyn Models> {
    let store = store(true);
    Arc::new(Cached(crate::semantic::models(&resources(&in_repository("target"), store))))
}

fn cached<T: serde::Serialize + serde::de::DeserializeOwned>(
    question: &str,
    texts: &[String],
    ask: impl Fn(&[String]) -> Result<Vec<T>, Failure>,
) -> Result<Vec<T>, Failure> {
    let store = store(true);
    let key = |text: &String| ContentHash::of(format!("{question:?} {text:?}").as_bytes());
    let new: Vec<_> =
        texts.iter().filter(|text| store.load(&key(text)).is_none()).cloned().collect();
    for (text, answer) in new.iter().zip(ask(&new)?) {
        store.save(&key(text), &serde_json::to_vec(&answer).unwrap());
    }
    Ok(texts
        .iter()
        .map(|text| serde_json::from_slice(&store.load(&key(text)).unwrap()).unwrap())
        .collect())
}

impl Models for Cached {
    fn embedder(&self) -> &'static str {
        self.0.embedder()
    }

    fn embed_query(&self, query: &str) -> Result<Vec<f32>, Failure> {
        self.0.embed_query(query)
    }

    fn embed_passages(
        &self,
        passages: &[String],
        monitor: &dyn Monitor,
    ) -> Result<Vec<Vec<f32>>, Failure> {
        self.0.embed_passages(passages, monitor)
    }

    fn relevance(
        &self,
        query: &str,
        passages: &[String],
        monitor: &dyn Monitor,
    ) -> Result<Vec<f32>, Failure> {
        cached(&format!("relevance {query}"), passages, |new| self.0.relevance(query, new, monitor))
    }

    fn entailment(
        &self,
        statement: &str,
        texts: &[String],
        monitor: &dyn Monitor,
    ) -> Result<Vec<Entailment>, Failure> {
        let ask = |new: &[String]| {
            Ok(self
                .0
                .entailment(statement, new, monitor)?
                .iter()
                .map(|own| (own.entails, own.contradicts))
                .collect())
        };
        let pairs = cached(&format!("entailment {statement}"), texts, ask)?;
        Ok(pairs
            .into_iter()
            .map(|(entails, contradicts)| Entailment { entails, contradicts })
            .collect())
    }
}

#[test]
#[ignore = "needs QUESTLINE_EVAL_DIR and the models"]
fn semantic_recall_on_endless_sky() {
    assert!(recall("endless-sky", true, 1) >= 0.70);
    assert!(abstentions(true) >= 9);
}

#[test]
#[ignore = "needs QUESTLINE_EVAL_DIR and the models"]
fn semantic_recall_on_every_fifth_fairytale_question() {
    let by_words = recall("fairytaleqa", false, 5);
    assert!(recall("fairytaleqa", true, 5) >= by_words.max(0.83));
}

fn check_verdicts(split: &str) {
    let score = score(split, true);
    assert!((score.wrong + score.unstated_decided) * 20 <= score.claims + score.unstated);
    assert!(score.right * 4 >= score.claims && score.in_first_twenty > score.in_bm25_top_ten);
}

#[test]
#[ignore = "needs QUESTLINE_EVAL_DIR and the models"]
fn semantic_verdicts_on_the_tuning_claims() {
    check_verdicts("tune");
}

#[test]
#[ignore = "needs QUESTLINE_EVAL_DIR and the models"]
fn semantic_verdicts_on_the_held_out_claims() {
    check_verdicts("held_out");
}
