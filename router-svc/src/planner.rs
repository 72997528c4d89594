//! Picks the pack, the intent and the leading analysis from a question's words.

use questline_core::manifest::PackManifest;
use questline_core::pack::RegistryError;
use questline_core::plan::{Decision, Intent, PlanError, Planner};
use questline_core::request::{Language, RunRequest};
use questline_messages::language;

const COMBINED: &str = "combined";

/// In order of precedence, in English and in Vietnamese without diacritics.
const INTENTS: [(Intent, &str, &[&str]); 4] = [
    (
        Intent::Degraded,
        "degraded",
        &[
            "offline",
            "degraded",
            "no internet",
            "without internet",
            "no network",
            "local knowledge",
            "local only",
            "ngoai tuyen",
            "khong co mang",
            "khong mang",
            "khong co internet",
            "cuc bo",
            "suy giam",
        ],
    ),
    (
        Intent::Compare,
        "compare",
        &[
            "compare",
            "compared",
            "comparing",
            "comparison",
            "versus",
            "vs",
            "side by side",
            "better than",
            "difference between",
            "so sanh",
            "so voi",
            "doi chieu",
            "khac nhau",
            "tot hon",
        ],
    ),
    (
        Intent::Risk,
        "risk",
        &[
            "risk",
            "risky",
            "danger",
            "threat",
            "worst case",
            "go wrong",
            "rui ro",
            "nguy co",
            "nguy hiem",
            "xau nhat",
        ],
    ),
    (
        Intent::Explain,
        "explain",
        &[
            "explain",
            "explanation",
            "why",
            "how does",
            "how is",
            "how are",
            "walk me through",
            "show the working",
            "show your work",
            "step by step",
            "giai thich",
            "tai sao",
            "vi sao",
            "tung buoc",
            "cach tinh",
        ],
    ),
];

/// The same question always gets the same plan.
#[derive(Debug, Clone, Copy)]
pub struct KeywordPlanner;

struct Reasoning {
    words: Vec<String>,
    language: Language,
    lines: Vec<String>,
}

impl Planner for KeywordPlanner {
    fn plan(&self, request: &RunRequest, packs: &[PackManifest]) -> Result<Decision, PlanError> {
        let language = request.language.unwrap_or_else(|| language::detect(&request.query));
        let mut reasoning =
            Reasoning { words: language::words(&request.query), language, lines: Vec::new() };
        match request.language {
            Some(_) => {
                reasoning.say("English was asked for.", "Báo cáo được yêu cầu bằng tiếng Việt.")
            }
            None => reasoning
                .say("The question reads as English.", "Câu hỏi được viết bằng tiếng Việt."),
        }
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
    fn say(&mut self, english: impl Into<String>, vietnamese: impl Into<String>) {
        self.lines.push(self.language.pick(english.into(), vietnamese.into()));
    }

    fn found(&self, keywords: &[&'static str]) -> Vec<&'static str> {
        keywords
            .iter()
            .copied()
            .filter(|keyword| language::mentions(&self.words, keyword))
            .collect()
    }

    fn pack<'a>(
        &mut self,
        request: &RunRequest,
        packs: &'a [PackManifest],
    ) -> Result<&'a PackManifest, PlanError> {
        if let Some(name) = &request.pack {
            let unknown = || {
                PlanError(
                    RegistryError::unknown("pack", name, packs.iter().map(|pack| pack.name))
                        .to_string(),
                )
            };
            let pack = packs.iter().find(|pack| pack.name == name).ok_or_else(unknown)?;
            self.say(format!("Pack {name} was asked for."), format!("Gói {name} được chỉ định."));
            return Ok(pack);
        }
        let files_read = |pack: &PackManifest| {
            request.files.iter().filter(|file| pack.file_roles.contains(&&*file.role)).count()
        };
        // Reversed, so that a tie goes to the pack listed first.
        let best = packs
            .iter()
            .rev()
            .max_by_key(|pack| (files_read(pack), self.found(pack.keywords).len()));
        let pack = best.ok_or_else(|| PlanError("no pack is registered".to_owned()))?;
        let (name, found) = (pack.name, self.found(pack.keywords).join(", "));
        if files_read(pack) > 0 {
            self.say(
                format!("Pack {name} reads the files given."),
                format!("Gói {name} đọc được các tệp đã cung cấp."),
            );
        } else if found.is_empty() {
            self.say(
                format!("No word names a pack, so the default, {name}, is used."),
                format!("Không từ nào chỉ ra một gói, nên dùng gói mặc định {name}."),
            );
        } else {
            self.say(
                format!("Pack {name} fits the words: {found}."),
                format!("Gói {name} khớp với các từ: {found}."),
            );
        }
        Ok(pack)
    }

    fn intent(&mut self) -> Intent {
        for (intent, name, keywords) in INTENTS {
            if let Some(word) = self.found(keywords).first() {
                self.say(
                    format!("The intent is {name}, from “{word}”."),
                    format!("Ý định là {name}, theo từ “{word}”."),
                );
                return intent;
            }
        }
        self.say(
            "No word asks for a special report, so the intent is standard.",
            "Không có yêu cầu đặc biệt, nên ý định là standard.",
        );
        Intent::Standard
    }

    fn analysis_type(&mut self, pack: &PackManifest) -> &'static str {
        let asked: Vec<_> = pack
            .analysis_types
            .iter()
            .filter(|kind| !self.found(kind.keywords).is_empty())
            .collect();
        if let [only] = asked[..] {
            let name = only.name;
            self.say(
                format!("Only {name} is asked about, so it leads."),
                format!("Câu hỏi chỉ nói về {name}, nên phần đó đứng đầu."),
            );
            return name;
        }
        self.say(
            "No single part is asked about, so the analysis is combined.",
            "Câu hỏi không nhắm vào một phần riêng, nên phân tích là tổng hợp.",
        );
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
