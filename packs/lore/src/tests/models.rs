//! The rules around the models, tested with stand-ins that have the real ones' faults.

use questline_core::monitor::Monitor;
use questline_pack::names::{ADVISOR, ANALYSIS};
use serde_json::json;

use super::*;
use crate::semantic::{Entailment, Extract};

/// Finds everything relevant, and calls whatever it does not know a contradiction.
#[derive(Default)]
struct Scripted {
    /// Words of a text, and a statement that they bear out.
    entailed: &'static [(&'static str, &'static str)],
    /// The first of these that a text holds is its answer to any question.
    answers: &'static [&'static str],
    is_unreachable: bool,
    embedded: Arc<Mutex<usize>>,
}

impl Models for Scripted {
    fn embedder(&self) -> &'static str {
        "scripted"
    }

    fn embed_query(&self, _: &str) -> Result<Vec<f32>, Failure> {
        if self.is_unreachable {
            Err(Failure::new(Cause::Transient, "no route to the hub"))
        } else {
            Ok(vec![1.0])
        }
    }

    fn embed_passages(
        &self,
        passages: &[String],
        _: &dyn Monitor,
    ) -> Result<Vec<Vec<f32>>, Failure> {
        *self.embedded.lock().unwrap() += passages.len();
        passages.iter().map(|text| self.embed_query(text)).collect()
    }

    fn relevance(
        &self,
        _: &str,
        passages: &[String],
        _: &dyn Monitor,
    ) -> Result<Vec<f32>, Failure> {
        Ok(vec![8.0; passages.len()])
    }

    fn entailment(
        &self,
        statement: &str,
        texts: &[String],
        _: &dyn Monitor,
    ) -> Result<Vec<Entailment>, Failure> {
        let read = |text: &String| {
            let is_known = self.entailed.iter().any(|(words, own)| {
                text.contains(words) && statement.trim_end_matches('.') == *own
            });
            Entailment { entails: is_known.into(), contradicts: (!is_known).into() }
        };
        Ok(texts.iter().map(read).collect())
    }

    fn extract(&self, _: &str, texts: &[String], _: &dyn Monitor) -> Result<Vec<Extract>, Failure> {
        let find = |text: &String| {
            let range = self
                .answers
                .iter()
                .find_map(|answer| text.find(answer).map(|start| start..start + answer.len()));
            range.map_or_else(Extract::default, |range| Extract { range, margin: 9.0 })
        };
        Ok(texts.iter().map(find).collect())
    }

    fn embed_words(&self, words: &[String]) -> Result<Vec<Vec<f32>>, Failure> {
        Ok(words.iter().map(|word| vec![matches!(&**word, "bell" | "chime").into()]).collect())
    }
}

impl Scripted {
    fn knowing(entailed: &'static [(&'static str, &'static str)]) -> Self {
        Self { entailed, ..Self::default() }
    }

    fn pack(self) -> TestPack {
        TestPack::with(Some(Arc::new(self)), Arc::new(MemoryStore::default()))
    }

    fn ask(self, texts: &[&str], query: &str) -> Published {
        let report = self.pack().passages("canon", texts).ask_models(query);
        assert!(report.mended().is_empty(), "{}", report.json["degradation"]);
        report
    }
}

#[test]
fn only_a_passage_on_the_same_subject_and_matter_can_contradict() {
    for (text, verdict) in [
        ("That night Ilse Marrow left the bell alone.", "Contradicted"),
        ("That night Ilse Marrow baked bread.", "Undetermined"),
        ("That night Tobin Reed left the bell alone.", "Undetermined"),
    ] {
        let report = Scripted::default().ask(&[text], "Ilse Marrow sounded the chime");
        assert_eq!(report.verdict(), verdict, "{text}");
        assert_eq!(report.json["evidence"][0]["quote"], text);
    }
}

#[test]
fn silence_is_not_denial_but_another_killer_is() {
    const KNOWN: &[(&str, &str)] =
        &[("Corvin slew Tobin", "Corvin killed Tobin"), ("Ilse slew Wren", "Ilse killed Wren")];
    for (text, verdict) in [
        ("That night Ilse and Tobin had dinner.", "Undetermined"),
        ("That night Ilse killed a hen, and Tobin ate it.", "Undetermined"),
        ("That night Ilse slew Wren.", "Undetermined"),
        ("That night Corvin slew Tobin while Ilse slept.", "Contradicted"),
    ] {
        assert_eq!(
            Scripted::knowing(KNOWN).ask(&[text], "Ilse killed Tobin").verdict(),
            verdict,
            "{text}"
        );
    }
}

#[test]
fn to_have_one_thing_does_not_deny_having_another() {
    const KNOWN: &[(&str, &str)] = &[("owns a bell", "Ilse Marrow owns a bell")];
    for (text, verdict) in [
        ("Ilse Marrow owns a bell.", "Undetermined"),
        ("Ilse Marrow owns no bell at all.", "Contradicted"),
    ] {
        assert_eq!(
            Scripted::knowing(KNOWN).ask(&[text], "Ilse Marrow owns a chime").verdict(),
            verdict
        );
    }
}

#[test]
fn a_characters_word_does_not_confirm_and_can_be_taken_back() {
    const SAID: &str = "\"It was Tobin who doused the lamp,\" says Corvin.";
    for (texts, verdict) in [
        (&["It was Tobin who doused the lamp."][..], "Confirmed"),
        (&[SAID], "Supported"),
        (&["I saw it all. It was Tobin who doused the lamp."], "Supported"),
        (
            &[
                SAID,
                "Rain fell. Winter came.",
                "Corvin had lied about Tobin and the darkened lamp.",
            ],
            "Contested",
        ),
    ] {
        let report = Scripted::knowing(&[("who doused", "Tobin darkened the lamp")])
            .ask(texts, "Tobin darkened the lamp");
        assert_eq!(report.verdict(), verdict, "{texts:?}");
        assert_eq!(list(&report.json["answer"]["evidence"]).len(), texts.len().min(2));
    }
}

#[test]
fn a_joined_argument_shows_its_links_and_only_supports() {
    const KNOWN: &[(&str, &str)] = &[
        ("childhood in Varn", "Ilse grew up in Varn"),
        ("Fire took Varn", "Varn is a town that burned"),
    ];
    let ask = |texts: &[&str]| {
        Scripted { answers: &["Varn"], ..Scripted::knowing(KNOWN) }
            .ask(texts, "Ilse grew up in a town that burned")
    };
    let report = ask(&["Ilse spent her childhood in Varn.", "Fire took Varn."]);
    let chain = list(&report.output(ADVISOR)["evidence_chain"]);
    assert_eq!(
        (report.verdict(), &report.json["answer"]["evidence"]),
        ("Supported", &json!(["0", "1"]))
    );
    assert_eq!(
        chain.iter().map(|link| &link["link"]).collect::<Vec<_>>(),
        KNOWN.iter().map(|own| own.1).collect::<Vec<_>>()
    );
    assert_eq!(
        ask(&["Ilse spent her childhood in Varn.", "Fire took Greywick."]).verdict(),
        "Undetermined"
    );
}

#[test]
fn an_answer_is_of_the_kind_and_in_the_role_asked_for() {
    const TEXT: &str =
        "The lamp, now kept in Varn, is the work of Ilse. Old Tobin broke it in 412.";
    const KNOWN: &[(&str, &str)] = &[
        ("work of Ilse", "Ilse made the lamp"),
        ("kept in Varn", "Varn made the lamp"),
        ("kept in Varn", "the lamp is in Varn"),
    ];
    for (answers, question, short) in [
        (&["Ilse"], "Who made the lamp?", json!("Ilse")),
        (&["Varn"], "Who made the lamp?", Value::Null),
        (&["Tobin"], "Who made the lamp?", Value::Null),
        (&["Varn"], "Where is the lamp?", json!("Varn")),
        (&["Varn"], "Where was the lamp crafted?", Value::Null),
        (&["in 412"], "Why did Tobin break the lamp?", Value::Null),
        (&["Varn"], "How many lamps are there?", Value::Null),
        (&["412"], "When did the lamp break?", json!("412")),
    ] {
        let report = Scripted { answers, ..Scripted::knowing(KNOWN) }.ask(&[TEXT], question);
        let answer = &report.json["answer"];
        assert_eq!(answer["short"], short, "{question} {answers:?}");
        assert_eq!(answer["status"], if short.is_null() { "cannot" } else { "answered" });
        assert!(!short.is_null() || report.verdict() == "Undetermined");
    }
}

#[test]
fn a_question_on_a_large_corpus_embeds_only_its_candidates() {
    let models = Scripted::default();
    let embedded = models.embedded.clone();
    let mut texts = vec!["Rain fell."; 500];
    texts.push("Ilse rang the bell.");
    let report = models.pack().passages("canon", &texts).ask_with("Ilse rang the bell", |spec| {
        spec.settings.insert("semantic".into(), true.into());
        spec.settings.insert("embedded_megabytes".into(), 0.into());
    });
    assert_eq!((report.verdict(), *embedded.lock().unwrap()), ("Confirmed", 1));
    assert!(report.json["degradation"].to_string().contains("embedded_megabytes"));
}

#[test]
fn models_out_of_reach_degrade_the_run_and_are_not_touched_unasked() {
    let pack = Scripted { is_unreachable: true, ..Scripted::default() }
        .pack()
        .passages("canon", &["Ilse rang the bell."]);
    for (report, level) in
        [(pack.ask_models("Ilse rang the bell"), 1), (pack.ask("Ilse rang the bell"), 0)]
    {
        assert_eq!(
            (report.verdict(), &report.json["degradation"]["level"]),
            ("Confirmed", &level.into())
        );
        assert_eq!(report.markdown.contains("no route to the hub"), level == 1);
        assert_eq!(report.output(ANALYSIS)["semantic"], false);
    }
}
