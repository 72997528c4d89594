//! Picks the pack, the intent and the leading analysis from a question's words.

use questline_core::manifest::PackManifest;
use questline_core::pack::RegistryError;
use questline_core::plan::{Decision, Intent, PlanError, Planner};
use questline_core::request::{Language, RunRequest};
use questline_messages::{Words, language, messages};

messages!(pub(crate) mod text = "planner");

/// The analysis type of a question that asks about no single part.
pub(crate) const COMBINED: &str = "combined";

/// Each intent's name and keywords, in order of precedence.
const INTENTS: [(Intent, &str, Words); 4] = [
    (Intent::Degraded, "degraded", text::keywords::DEGRADED),
    (Intent::Compare, "compare", text::keywords::COMPARE),
    (Intent::Risk, "risk", text::keywords::RISK),
    (Intent::Explain, "explain", text::keywords::EXPLAIN),
];

/// Plans from a question's keywords and files. The same question always gets the same plan.
#[derive(Debug, Clone, Copy)]
pub struct KeywordPlanner;

/// A question's words, and the reasons for the choices made so far.
struct Reasoning {
    words: Vec<String>,
    language: Language,
    lines: Vec<String>,
}

impl Planner for KeywordPlanner {
    fn plan(&self, request: &RunRequest, packs: &[PackManifest]) -> Result<Decision, PlanError> {
        let (language, why) = match request.language {
            Some(language) => (language, text::LANGUAGE_ASKED),
            None => (language::detect(&request.query), text::LANGUAGE_DETECTED),
        };
        let lines = vec![why.get(language).to_owned()];
        let mut reasoning = Reasoning { words: language::words(&request.query), language, lines };
        let pack = reasoning.pack(request, packs)?;
        Ok(Decision {
            pack: pack.name.to_owned(),
            intent: reasoning.intent(),
            analysis_type: reasoning.analysis_type(pack).to_owned(),
            language,
            pipeline: pack.steps.iter().map(|step| step.skill.to_owned()).collect(),
            reasoning: reasoning.lines,
            ..Decision::default()
        })
    }
}

impl Reasoning {
    /// The keywords that the question holds.
    fn found(&self, keywords: &[&'static str]) -> Vec<&'static str> {
        let mut found = keywords.to_vec();
        found.retain(|keyword| language::mentions(&self.words, keyword));
        found
    }

    fn pack<'a>(
        &mut self,
        request: &RunRequest,
        packs: &'a [PackManifest],
    ) -> Result<&'a PackManifest, PlanError> {
        if let Some(name) = &request.pack {
            let Some(pack) = packs.iter().find(|pack| pack.name == name) else {
                let known = packs.iter().map(|pack| pack.name);
                return Err(PlanError(RegistryError::unknown("pack", name, known).to_string()));
            };
            self.lines.push(text::PackAsked { name }.text(self.language));
            return Ok(pack);
        }
        let files_read = |pack: &PackManifest| {
            request.files.iter().filter(|file| pack.file_roles.contains(&&*file.role)).count()
        };
        let fit = |pack: &&PackManifest| (files_read(pack), self.found(pack.keywords).len());
        // Reversed, so that a tie goes to the pack listed first.
        let best = packs.iter().rev().max_by_key(fit);
        let pack = best.ok_or_else(|| PlanError("no pack is registered".to_owned()))?;
        let name = &pack.name;
        let words = &self.found(pack.keywords).join(", ");
        let why = if files_read(pack) > 0 {
            text::PackReadsFiles { name }.text(self.language)
        } else if words.is_empty() {
            text::PackByDefault { name }.text(self.language)
        } else {
            text::PackByWords { name, words }.text(self.language)
        };
        self.lines.push(why);
        Ok(pack)
    }

    fn intent(&mut self) -> Intent {
        for (intent, name, keywords) in INTENTS {
            if let Some(word) = self.found(keywords.all()).first() {
                self.lines.push(text::IntentByWord { name: &name, word }.text(self.language));
                return intent;
            }
        }
        self.lines.push(text::INTENT_BY_DEFAULT.get(self.language).to_owned());
        Intent::Standard
    }

    fn analysis_type(&mut self, pack: &PackManifest) -> &'static str {
        let kinds = pack.analysis_types.iter();
        let asked: Vec<_> = kinds.filter(|kind| !self.found(kind.keywords).is_empty()).collect();
        if let [only] = asked[..] {
            self.lines.push(text::OneAnalysis { name: &only.name }.text(self.language));
            return only.name;
        }
        self.lines.push(text::COMBINED_ANALYSIS.get(self.language).to_owned());
        COMBINED
    }
}

#[cfg(test)]
mod tests {
    use questline_core::manifest::AnalysisType;

    use super::*;

    fn plan(request: RunRequest) -> Result<Decision, PlanError> {
        let analysis_types = vec![
            AnalysisType { name: "queue", keywords: &["queue", "hang cho"] },
            AnalysisType { name: "abuse", keywords: &["smurf"] },
        ];
        let packs = [
            PackManifest {
                name: "ladder",
                keywords: &["elo"],
                analysis_types,
                ..Default::default()
            },
            PackManifest { name: "story", keywords: &["lore", "cot truyen"], ..Default::default() },
        ];
        KeywordPlanner.plan(&request, &packs)
    }

    fn ask(query: &str) -> Decision {
        plan(RunRequest { query: query.to_owned(), ..Default::default() }).unwrap()
    }

    #[test]
    fn intents_are_read_in_both_languages() {
        for (intent, queries) in [
            (
                Intent::Standard,
                ["Audit this brisk ladder", "Phân tích hệ thống", "phan tich he thong"],
            ),
            (Intent::Compare, ["Elo vs. Glicko", "So sánh Elo và Glicko", "so sanh Elo va Glicko"]),
            (Intent::Risk, ["What are the RISKS?", "Có rủi ro gì?", "co rui ro gi"]),
            (
                Intent::Degraded,
                ["Compare, offline", "Phân tích ngoại tuyến", "phan tich ngoai tuyen"],
            ),
            (
                Intent::Explain,
                ["Explain the verdict", "Giải thích kết luận", "giai thich ket luan"],
            ),
        ] {
            let languages = [Language::En, Language::Vi, Language::Vi];
            for (query, language) in queries.into_iter().zip(languages) {
                assert_eq!((ask(query).intent, ask(query).language), (intent, language), "{query}");
            }
        }
    }

    #[test]
    fn words_pick_the_pack_and_the_leading_analysis() {
        assert_eq!(ask("Cốt truyện nói gì?").pack, "story");
        assert_eq!(ask("Hello").pack, "ladder");
        assert_eq!(ask("Hàng chờ quá lâu").analysis_type, "queue");
        assert_eq!(ask("Queues and smurfs").analysis_type, "combined");
        assert!(ask("Explain the lore").reasoning.iter().any(|line| line.contains("“explain”")));
    }

    #[test]
    fn an_unknown_pack_lists_the_known_ones() {
        let error =
            plan(RunRequest { pack: Some("chess".to_owned()), ..Default::default() }).unwrap_err();
        assert!(error.0.ends_with("choose from: ladder, story"), "{error}");
    }
}
