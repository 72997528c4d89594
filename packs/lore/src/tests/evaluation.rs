//! Retrieval and verdicts on public corpora. The claims are model-labelled.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::*;

#[derive(Deserialize)]
struct Question {
    question: String,
    gold: Vec<String>,
}

#[derive(Deserialize)]
struct Claim {
    split: String,
    corpus: String,
    /// `true`, `false`, or `unstated` when the corpus says neither.
    label: String,
    claim: String,
    passages: Vec<String>,
}

pub(super) fn data(set: &str, file: &str) -> PathBuf {
    let folder = std::env::var_os("QUESTLINE_EVAL_DIR").expect("set QUESTLINE_EVAL_DIR");
    Path::new(&folder).join("data/lore").join(set).join(file)
}

pub(super) fn lines<T: DeserializeOwned>(path: PathBuf) -> Vec<T> {
    std::fs::read_to_string(path)
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// Keeps embeddings between evaluations, in the build folder.
struct FolderStore(PathBuf);

impl IndexStore for FolderStore {
    fn load(&self, key: &ContentHash) -> Option<Vec<u8>> {
        std::fs::read(self.0.join(key.as_str())).ok()
    }

    fn save(&self, key: &ContentHash, index: &[u8]) {
        std::fs::create_dir_all(&self.0).unwrap();
        std::fs::write(self.0.join(key.as_str()), index).unwrap();
    }
}

pub(super) fn store(semantic: bool) -> Arc<dyn IndexStore> {
    match semantic {
        true => Arc::new(FolderStore(build_folder().join("lore-indexes"))),
        false => Arc::new(MemoryStore::default()),
    }
}

pub(super) fn pack(set: &str, semantic: bool) -> TestPack {
    TestPack::with(semantic.then(super::long::models), store(semantic))
        .add("canon", data(set, "docs.jsonl"))
}

pub(super) fn ask(pack: &TestPack, query: &str, semantic: bool) -> Published {
    let report =
        pack.ask_with(query, |spec| drop(spec.settings.insert("semantic".into(), semantic.into())));
    assert!(
        report.mended().is_empty() && report.json["degradation"]["level"] == 0,
        "{}",
        report.json["degradation"]
    );
    report
}

/// Recall@5 on every `step`th answerable question.
pub(super) fn recall(set: &str, semantic: bool, step: usize) -> f64 {
    let searcher = pack(set, semantic).searcher(semantic, store(semantic));
    let mut questions: Vec<Question> = lines(data(set, "questions.jsonl"));
    questions.retain(|question| !question.gold.is_empty());
    let is_found = |asked: &Question| {
        searcher.search(&asked.question, 5).unwrap().iter().any(|hit| asked.gold.contains(&hit.id))
    };
    let found: Vec<_> = questions.iter().step_by(step).map(is_found).collect();
    let recall = found.iter().filter(|&&found| found).count() as f64 / found.len() as f64;
    println!("{set}, semantic {semantic}: recall@5 {recall:.3} on {} questions", found.len());
    recall
}

pub(super) fn abstentions(semantic: bool) -> usize {
    let pack = pack("endless-sky", semantic);
    let questions: Vec<Question> = lines(data("endless-sky", "questions.jsonl"));
    let unanswerable = questions.iter().filter(|question| question.gold.is_empty());
    let count = unanswerable
        .filter(|asked| ask(&pack, &asked.question, semantic).verdict() == "Undetermined")
        .count();
    println!("semantic {semantic}: Undetermined on {count} of the unanswerable questions");
    count
}

#[derive(Debug, Default)]
pub(super) struct Score {
    /// True and false claims.
    pub claims: usize,
    pub right: usize,
    pub wrong: usize,
    pub in_first_twenty: usize,
    pub in_bm25_top_ten: usize,
    pub unstated: usize,
    pub unstated_decided: usize,
}

/// `Contested` counts as an abstention.
pub(super) fn score(split: &str, semantic: bool) -> Score {
    let claims: Vec<Claim> = lines(in_repository("packs/lore/evaluation/claims.jsonl"));
    let mut score = Score::default();
    for set in ["endless-sky", "fairytaleqa"] {
        let pack = pack(set, semantic);
        let bm25 = pack.searcher(false, store(false));
        for claim in claims.iter().filter(|claim| claim.corpus == set && claim.split == split) {
            let report = ask(&pack, &claim.claim, semantic);
            let said = match report.verdict() {
                "Confirmed" | "Supported" => Some("true"),
                "Contradicted" => Some("false"),
                _ => None,
            };
            if said.is_some_and(|said| said != claim.label) {
                println!("wrong: {} / {}", claim.claim, report.json["evidence"][0]["quote"]);
            }
            if claim.label == "unstated" {
                score.unstated += 1;
                score.unstated_decided += usize::from(said.is_some());
                continue;
            }
            let decides = |id: &str| claim.passages.iter().any(|own| own == id);
            let mut first = list(&report.json["evidence"]).iter().take(20);
            score.claims += 1;
            score.right += usize::from(said == Some(&claim.label));
            score.wrong += usize::from(said.is_some_and(|said| said != claim.label));
            score.in_first_twenty +=
                usize::from(first.any(|item| decides(item["id"].as_str().unwrap())));
            score.in_bm25_top_ten += usize::from(
                bm25.search(&claim.claim, 10).unwrap().iter().any(|hit| decides(&hit.id)),
            );
        }
    }
    println!("{split}, semantic {semantic}: {score:?}");
    score
}

#[test]
#[ignore = "needs QUESTLINE_EVAL_DIR"]
fn bm25_meets_its_recall_targets() {
    assert!(recall("fairytaleqa", false, 1) >= 0.81);
    assert!(recall("endless-sky", false, 1) >= 0.30);
}

#[test]
#[ignore = "needs QUESTLINE_EVAL_DIR"]
fn default_verdicts_are_rarely_wrong() {
    assert!(abstentions(false) >= 9);
    for split in ["tune", "held_out"] {
        let score = score(split, false);
        assert!((score.wrong + score.unstated_decided) * 20 <= score.claims + score.unstated);
        assert!(score.in_first_twenty >= score.in_bm25_top_ten);
    }
}

/// Short narrated sentences of the form "Name ... was ...", spread over a corpus.
fn plain_sentences(set: &str) -> Vec<String> {
    let pattern = regex::Regex::new(
        r"^(?:The )?[A-Z][a-z]{3,}(?: [a-zA-Z]+){0,3} (?:is|was)(?: [a-zA-Z]+){2,14}\.$",
    )
    .unwrap();
    let passages = lines::<Value>(data(set, "docs.jsonl"));
    let texts = passages.iter().map(|passage| passage["text"].as_str().unwrap());
    let words: std::collections::HashSet<_> =
        texts.clone().flat_map(str::split_whitespace).collect();
    // "This" and "Perhaps" are also written in lower case, and a name is not.
    let opens_with_name = |sentence: &str| {
        let first = sentence.trim_start_matches("The ").split(' ').next().unwrap();
        !words.contains(first.to_lowercase().as_str())
    };
    let mut found = Vec::new();
    for text in texts {
        if text.contains('"') {
            continue;
        }
        let all = crate::text::sentences::sentences(text).into_iter().map(|range| &text[range]);
        let is_plain = |sentence: &&str| pattern.is_match(sentence) && !sentence.contains(" no");
        found.extend(all.filter(is_plain).filter(|own| opens_with_name(own)).map(str::to_owned));
    }
    found.iter().step_by(found.len().div_ceil(20)).cloned().collect()
}

/// The labelled claims are paraphrases, on which the default mode abstains, so they cannot show it deciding wrongly.
/// These claims are the text's own sentences: as they are, negated, and about someone else.
#[test]
#[ignore = "needs QUESTLINE_EVAL_DIR"]
fn default_verdicts_decide_the_texts_own_words() {
    let pack = pack("endless-sky", false);
    let sentences = plain_sentences("endless-sky");
    let mut confirmed = 0;
    let mut contradicted = 0;
    for sentence in &sentences {
        let verb = if sentence.contains(" is ") { " is " } else { " was " };
        let negated = sentence.replacen(verb, &format!("{verb}not "), 1);
        let of_another = format!("Osgood Pell{verb}{}", sentence.split_once(verb).unwrap().1);
        let stated = ask(&pack, sentence, false);
        let denied = ask(&pack, &negated, false);
        assert_ne!(stated.verdict(), "Contradicted", "{sentence}");
        assert_ne!(denied.verdict(), "Confirmed", "{negated}");
        assert_eq!(ask(&pack, &of_another, false).verdict(), "Undetermined", "{of_another}");
        confirmed += usize::from(stated.verdict() == "Confirmed");
        contradicted += usize::from(denied.verdict() == "Contradicted");
    }
    let all = sentences.len();
    println!(
        "of {all} sentences: {confirmed} confirmed, and {contradicted} negations contradicted"
    );
    assert!(all >= 10 && confirmed.min(contradicted) * 4 >= all * 3);
}
