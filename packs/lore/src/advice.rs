//! What to tell the reader: why this verdict, how it could be wrong, and what would settle the matter.

use questline_core::request::Language;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::findings::Findings;
use crate::theory::evidence::{Evidence, Round};
use crate::theory::hypothesis::{Hypothesis, Origin};
use crate::theory::judgement::{Judgement, Method};
use crate::theory::verdict::Verdict;
use crate::tier::Tier;

/// A risk or a next step.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Point {
    pub text: String,
    /// The passages that it is about, by position in the evidence trail.
    pub evidence: Vec<usize>,
    /// Its topic in the knowledge base.
    pub topic: String,
}

pub(crate) fn disclosure(language: Language) -> &'static str {
    language.pick(
        "A verdict says what the supplied text states, not what the game's authors intend. Only canon can confirm or contradict. Quotes are verbatim; stances, decoded text and the choice of passages are a program's work, and a search can miss a passage. Read the passages before you cite them.",
        "Kết luận cho biết văn bản được cung cấp nói gì, không phải ý định của tác giả trò chơi. Chỉ văn bản chính thống mới có thể xác nhận hoặc bác bỏ. Trích dẫn là nguyên văn; còn lập trường, bản giải mã và việc chọn đoạn văn do chương trình thực hiện, và việc tìm kiếm có thể bỏ sót. Hãy đọc các đoạn văn trước khi trích dẫn.",
    )
}

pub(crate) fn reason(
    lead: Option<&Hypothesis>,
    trail: &[Evidence],
    language: Language,
) -> &'static str {
    let verdict = lead.map(|lead| lead.verdict).unwrap_or_default();
    let (english, vietnamese) = match verdict {
        Verdict::Confirmed => (
            "Canon states it, and no canon passage that was found denies it.",
            "Văn bản chính thống khẳng định điều này, và không đoạn chính thống nào tìm được phủ nhận nó.",
        ),
        Verdict::Contradicted => (
            "Canon rules it out, and no canon passage that was found states it.",
            "Văn bản chính thống bác bỏ điều này, và không đoạn chính thống nào tìm được khẳng định nó.",
        ),
        Verdict::Supported => (
            "A developer, datamined text or a solved cipher says so, but canon's plain text does not.",
            "Nhà phát triển, dữ liệu khai thác hoặc một mật mã đã giải nói vậy, nhưng văn bản chính thống thì chưa.",
        ),
        Verdict::Contested => (
            "Some of the text speaks against it, and canon does not settle the matter.",
            "Có văn bản phản bác điều này, và văn bản chính thống chưa phân định được.",
        ),
        Verdict::Undetermined if trail.is_empty() => {
            ("No passage bears on the question.", "Không có đoạn văn nào liên quan đến câu hỏi.")
        }
        Verdict::Undetermined if lead.is_some_and(|lead| lead.label == Origin::Answer) => (
            "The question is open, so there is no statement to test. The closest passages follow; they may not answer it.",
            "Đây là câu hỏi mở nên không có mệnh đề nào để kiểm tra. Dưới đây là các đoạn gần nhất; chúng có thể không trả lời được.",
        ),
        Verdict::Undetermined => (
            "No official passage was judged to settle it. The closest passages follow, for you to read.",
            "Chưa có đoạn chính thức nào được đánh giá là đủ để phân định. Dưới đây là các đoạn gần nhất để bạn tự đọc.",
        ),
    };
    language.pick(english, vietnamese)
}

pub(crate) struct Situation<'a> {
    pub findings: &'a Findings,
    pub lead: Option<&'a Hypothesis>,
    pub language: Language,
}

impl Situation<'_> {
    fn point(&self, topic: &str, evidence: Vec<usize>, english: &str, vietnamese: &str) -> Point {
        Point {
            text: self.language.pick(english, vietnamese).to_owned(),
            evidence,
            topic: topic.to_owned(),
        }
    }

    /// The passages of the leading hypothesis's judgements that fit, if there are any.
    fn judged(&self, fits: impl Fn(&Judgement, &Evidence) -> bool) -> Option<Vec<usize>> {
        let trail = &self.findings.evidence_trail;
        let fitting = self
            .lead?
            .judgements
            .iter()
            .filter(|own| trail.get(own.evidence).is_some_and(|item| fits(own, item)));
        let mut positions: Vec<_> = fitting.map(|own| own.evidence).collect();
        positions.dedup();
        (!positions.is_empty()).then_some(positions)
    }

    fn found_by(&self, round: Round) -> Option<Vec<usize>> {
        let trail = &self.findings.evidence_trail;
        let positions: Vec<_> =
            (0..trail.len()).filter(|&at| trail[at].found_by == round).collect();
        (!positions.is_empty()).then_some(positions)
    }

    pub(crate) fn risks(&self) -> Vec<Point> {
        let risks = [
            (
                "interpretation",
                self.judged(|_, item| item.speaker.is_some() && item.tier == Tier::Canon),
                "These are a character's words, and a character can lie or be mistaken.",
                "Đây là lời của nhân vật, mà nhân vật có thể nói dối hoặc nhầm lẫn.",
            ),
            (
                "cryptanalysis",
                self.judged(|own, _| own.plaintext.is_some()),
                "A solved cipher is the solver's reading, and a short one can have more than one.",
                "Bản giải mã là cách đọc của chương trình, và mật mã ngắn có thể có nhiều cách đọc.",
            ),
            (
                "datamining",
                self.judged(|_, item| matches!(item.tier, Tier::Datamined | Tier::Developer)),
                "Cut text and developers' remarks may describe a story that was later changed.",
                "Nội dung bị cắt và lời nhà phát triển có thể mô tả một cốt truyện đã bị thay đổi.",
            ),
            (
                "interpretation",
                self.judged(|own, _| own.method == Method::Entailment),
                "A model judged these passages, and it sometimes misreads who did what.",
                "Một mô hình đã đánh giá các đoạn này, và đôi khi nó hiểu sai ai đã làm gì.",
            ),
            (
                "competing-hypotheses",
                Some(Vec::new()),
                "The deciding passage may use other words than the question, or be missing from the files.",
                "Đoạn văn quyết định có thể dùng từ khác với câu hỏi, hoặc không có trong các tệp.",
            ),
        ];
        self.points(risks)
    }

    pub(crate) fn next_steps(&self) -> Vec<Point> {
        let (findings, verdict) =
            (self.findings, self.lead.map(|lead| lead.verdict).unwrap_or_default());
        let when = |applies: bool| applies.then(Vec::new);
        let has_canon = findings
            .mystery_sources
            .iter()
            .any(|file| file.tier == Tier::Canon && file.passages > 0);
        let is_open =
            self.lead.is_none_or(|lead| matches!(lead.label, Origin::Answer | Origin::Suspect));
        let is_undetermined = verdict == Verdict::Undetermined;
        let steps = [
            (
                "canon",
                when(!has_canon),
                "Supply the game's own text as a canon corpus: nothing else can confirm or contradict a theory.",
                "Hãy cung cấp văn bản của chính trò chơi làm nguồn chính thống: không gì khác có thể xác nhận hay bác bỏ giả thuyết.",
            ),
            (
                "competing-hypotheses",
                self.judged(|_, item| {
                    verdict == Verdict::Contested && item.tier != Tier::Community
                }),
                "Find a canon passage that shows which of these is mistaken, or that they speak of different times.",
                "Hãy tìm một đoạn chính thống cho thấy đoạn nào trong số này sai, hoặc chúng nói về những thời điểm khác nhau.",
            ),
            (
                "canon",
                self.judged(|_, item| {
                    verdict == Verdict::Supported && item.tier != Tier::Community
                }),
                "Find the same fact in the released game's plain text.",
                "Hãy tìm chính điều này trong văn bản không mã hóa của trò chơi đã phát hành.",
            ),
            (
                "interpretation",
                self.judged(|_, item| item.tier == Tier::Canon && verdict != Verdict::Contested),
                "Read these in their scenes, and look for a second, independent canon source.",
                "Hãy đọc các đoạn này trong bối cảnh của chúng, và tìm thêm một nguồn chính thống độc lập.",
            ),
            (
                "competing-hypotheses",
                when(is_undetermined && is_open),
                "State the answer that you suspect as one short sentence, and run that as a theory.",
                "Hãy viết câu trả lời bạn nghi ngờ thành một câu ngắn, rồi chạy lại câu đó như một giả thuyết.",
            ),
            (
                "interpretation",
                when(is_undetermined && !findings.semantic && findings.passages > 0),
                "Run it again with --semantic, which finds and judges English passages that use other words.",
                "Hãy chạy lại với --semantic, tùy chọn này tìm và đánh giá được các đoạn tiếng Anh dùng từ ngữ khác.",
            ),
            (
                "cryptanalysis",
                when(findings.ciphers.read.iter().any(|cipher| cipher.plaintext.is_none())),
                "Find the unsolved cipher's key, or more text in the same cipher.",
                "Hãy tìm khóa của mật mã chưa giải được, hoặc thêm văn bản dùng cùng mật mã đó.",
            ),
            (
                "competing-hypotheses",
                self.found_by(Round::Counter),
                "Read what the search for counter-evidence found: a twist may be among these.",
                "Hãy đọc kết quả tìm phản chứng: tình tiết đảo ngược có thể nằm trong số này.",
            ),
        ];
        self.points(steps)
    }

    fn points<const N: usize>(
        &self,
        table: [(&str, Option<Vec<usize>>, &str, &str); N],
    ) -> Vec<Point> {
        let rows = table.into_iter();
        rows.filter_map(|(topic, evidence, english, vietnamese)| {
            Some(self.point(topic, evidence?, english, vietnamese))
        })
        .collect()
    }
}
