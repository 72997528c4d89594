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

fn data(set: &str, file: &str) -> PathBuf {
    let folder = std::env::var_os("QUESTLINE_EVAL_DIR").expect("set QUESTLINE_EVAL_DIR");
    Path::new(&folder).join("data/lore").join(set).join(file)
}

fn lines<T: DeserializeOwned>(path: PathBuf) -> Vec<T> {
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
        true => Arc::new(FolderStore(in_repository("target/lore-indexes"))),
        false => Arc::new(MemoryStore::default()),
    }
}

fn desk(set: &str, semantic: bool) -> Desk {
    Desk::with(semantic.then(super::long::models), store(semantic))
        .add("canon", data(set, "docs.jsonl"))
}

fn ask(desk: &Desk, query: &str, semantic: bool) -> Published {
    let report =
        desk.ask_with(query, |spec| drop(spec.settings.insert("semantic".into(), semantic.into())));
    assert!(
        report.mended().is_empty() && report.json["degradation"]["level"] == 0,
        "{}",
        report.json["degradation"]
    );
    report
}

/// Recall@5 on every `step`th answerable question.
pub(super) fn recall(set: &str, semantic: bool, step: usize) -> f64 {
    let searcher = desk(set, semantic).searcher(semantic, store(semantic));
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
    let (desk, questions) =
        (desk("endless-sky", semantic), lines::<Question>(data("endless-sky", "questions.jsonl")));
    let unanswerable = questions.iter().filter(|question| question.gold.is_empty());
    let count = unanswerable
        .filter(|asked| ask(&desk, &asked.question, semantic).verdict() == "Undetermined")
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
        let desk = desk(set, semantic);
        let bm25 = desk.searcher(false, store(false));
        for claim in claims.iter().filter(|claim| claim.corpus == set && claim.split == split) {
            let report = ask(&desk, &claim.claim, semantic);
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
    let (tales, sky) = (recall("fairytaleqa", false, 1), recall("endless-sky", false, 1));
    assert!(tales >= 0.81 && sky >= 0.30);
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
