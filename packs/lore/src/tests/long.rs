//! The semantic evaluations. They download the models, and take many minutes the first time.

use questline_core::monitor::Monitor;

use super::evaluation::{abstentions, ask, data, lines, pack, recall, score, store};
use super::*;
use crate::semantic::{Entailment, Extract};

/// The real models, with each answer kept in the build folder, so that a change of rules is quick to measure.
/// Delete `target/lore-indexes` after changing a model or its code.
struct Cached(Arc<dyn Models>);

pub(super) fn models() -> Arc<dyn Models> {
    let store = store(true);
    Arc::new(Cached(crate::semantic::models(&resources(&build_folder(), store))))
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
        Ok(cached("embed", &[query.to_owned()], |new| {
            new.iter().map(|own| self.0.embed_query(own)).collect()
        })?
        .remove(0))
    }

    fn embed_passages(
        &self,
        passages: &[String],
        monitor: &dyn Monitor,
    ) -> Result<Vec<Vec<f32>>, Failure> {
        cached("passage", passages, |new| self.0.embed_passages(new, monitor))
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
        cached(&format!("entailment {statement}"), texts, |new| {
            self.0.entailment(statement, new, monitor)
        })
    }

    fn extract(
        &self,
        question: &str,
        texts: &[String],
        monitor: &dyn Monitor,
    ) -> Result<Vec<Extract>, Failure> {
        cached(&format!("extract {question}"), texts, |new| self.0.extract(question, new, monitor))
    }

    fn embed_words(&self, words: &[String]) -> Result<Vec<Vec<f32>>, Failure> {
        self.0.embed_words(words)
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

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[test]
#[ignore = "needs QUESTLINE_EVAL_DIR and the models"]
fn theories_of_one_and_two_passages() {
    let pack = pack("endless-sky", true);
    let mut right_by_passages = [0; 3];
    let mut wrong = 0;
    let mut wrongly_confirmed = 0;
    for theory in lines::<Value>(data("endless-sky", "theories.jsonl")) {
        let report = ask(&pack, text(&theory["claim"]), true);
        match (report.verdict(), text(&theory["label"])) {
            ("Confirmed" | "Supported", "true") | ("Contradicted", "false") => {
                right_by_passages[theory["hops"].as_u64().unwrap() as usize] += 1;
            }
            ("Undetermined", "unstated") => {}
            (verdict, _) => {
                println!("{verdict}: {theory}\n    {}", report.json["answer"]["text"]);
                wrong += usize::from(!matches!(verdict, "Undetermined" | "Contested"));
                wrongly_confirmed += usize::from(verdict == "Confirmed");
            }
        }
    }
    let [_, one, two] = right_by_passages;
    println!(
        "right: {one} of one passage, {two} of two; wrong: {wrong}, of which Confirmed: {wrongly_confirmed}"
    );
    assert!(one >= 18 && two >= 4 && wrong <= 2 && wrongly_confirmed == 0);
}

/// How many short answers are right, and how many wrong. One is right when it holds a labelled answer, or is most of one.
fn short_answers(set: &str, questions: &[(&str, Vec<&str>)]) -> (usize, usize) {
    let pack = pack(set, true);
    let mut right = 0;
    let mut wrong = 0;
    for (question, answers) in questions {
        let report = ask(&pack, question, true);
        let Some(short) = report.json["answer"]["short"].as_str() else { continue };
        let given = crate::text::terms::terms(short);
        let is_right = answers.iter().any(|answer| {
            let wanted = crate::text::terms::terms(answer);
            let shared = wanted.iter().filter(|term| given.contains(term)).count();
            shared * 2 > wanted.len()
        });
        if is_right {
            right += 1;
        } else {
            wrong += 1;
            println!("wrong: {question} {short:?}, not {answers:?}");
        }
    }
    println!("{set}: {right} right and {wrong} wrong of {}", questions.len());
    (right, wrong)
}

#[test]
#[ignore = "needs QUESTLINE_EVAL_DIR and the models"]
fn short_answers_on_endless_sky() {
    let all = lines::<Value>(data("endless-sky", "answers.jsonl"));
    let questions: Vec<_> = all
        .iter()
        .map(|own| (text(&own["question"]), list(&own["answers"]).iter().map(text).collect()))
        .collect();
    let (right, wrong) = short_answers("endless-sky", &questions);
    assert!(right >= 24 && wrong <= 3);
}

#[test]
#[ignore = "needs QUESTLINE_EVAL_DIR and the models"]
fn short_answers_on_every_25th_fairytale_question() {
    let all = lines::<Value>(data("fairytaleqa", "questions.jsonl"));
    let questions: Vec<_> = all
        .iter()
        .step_by(25)
        .map(|own| (text(&own["question"]), vec![text(&own["answer"])]))
        .collect();
    let (right, wrong) = short_answers("fairytaleqa", &questions);
    assert!(right > wrong);
}

#[test]
#[ignore = "needs QUESTLINE_EVAL_DIR and the models"]
fn conflicts_in_a_draft() {
    let passages = lines::<Value>(data("endless-sky", "draft.jsonl"));
    let texts: Vec<_> = passages.iter().map(|own| text(&own["text"])).collect();
    let report = ask(
        &pack("endless-sky", true).passages("draft", &texts),
        "Check the draft against canon",
        true,
    );
    let mut found = 0;
    let mut falsely_flagged = 0;
    for (id, passage) in passages.iter().enumerate() {
        let conflicts = list(&passage["conflicts"]);
        let own: Vec<_> = list(&report.json["findings"])
            .iter()
            .filter(|own| text(&own["draft_id"]) == id.to_string())
            .collect();
        let is_found = own
            .iter()
            .flat_map(|own| list(&own["evidence"]))
            .any(|quote| conflicts.contains(&quote["id"]));
        found += usize::from(is_found);
        falsely_flagged += usize::from(conflicts.is_empty() && !own.is_empty());
        if !(is_found || conflicts.is_empty() && own.is_empty()) {
            println!("{passage}\n    {}", serde_json::json!(own));
        }
    }
    println!(
        "conflicts found with a labelled passage: {found}; sound passages flagged: {falsely_flagged}"
    );
    assert!(found >= 10 && falsely_flagged <= 3);
}

/// The file comes from `scripts/model_references.py`, which runs the same checkpoints in PyTorch, in 32-bit floats.
/// The tolerances allow for our 16-bit products.
#[test]
#[ignore = "needs the models"]
fn the_models_agree_with_their_reference_outputs() {
    let models = crate::semantic::models(&resources(&build_folder(), store(false)));
    for case in lines::<Value>(in_repository("packs/lore/evaluation/model_references.jsonl")) {
        let query = text(&case["query"]);
        let passages = [text(&case["passage"]).to_owned()];
        let assert_close = |name: &str, own: &[f32], tolerance: f64| {
            let pairs = own.iter().zip(list(&case[name]));
            let errors = pairs.map(|(own, other)| f64::from(*own) - other.as_f64().unwrap());
            let worst = errors.map(f64::abs).fold(0.0, f64::max);
            println!("{name}: off by at most {worst:.5}");
            assert!(worst < tolerance, "{name}");
        };
        assert_close("embedding", &models.embed_passages(&passages, &Unwatched).unwrap()[0], 1e-4);
        assert_close("relevance", &models.relevance(query, &passages, &Unwatched).unwrap(), 1e-2);
        let chances =
            models.entailment(text(&case["statement"]), &passages, &Unwatched).unwrap()[0];
        assert_close("entailment", &[chances.entails, chances.contradicts], 5e-3);
        let extract = models.extract(query, &passages, &Unwatched).unwrap().remove(0);
        assert_eq!(passages[0][extract.range].trim(), case["answer"]);
        assert_close("margin", &[extract.margin], 5e-2);
        assert_close("word", &models.embed_words(&["lighthouse".to_owned()]).unwrap()[0], 1e-4);
    }
}
