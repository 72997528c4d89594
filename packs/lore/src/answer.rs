//! The answer to the question as it was asked, or what it would take to give one.

use questline_messages::{Language, Text, messages};
use questline_report::AnswerStatus as Status;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::continuity::check::Check;
use crate::corpus::Flow;
use crate::findings::Findings;
use crate::reasons::{Basis, basis};
use crate::theory::evidence::Round;
use crate::theory::hypothesis::{Hypothesis, Origin};
use crate::theory::judgement::Stance;
use crate::theory::question::{Kind, Question};
use crate::theory::verdict::Verdict;
use crate::tier::Tier;

messages!(mod text = "answer");

pub(crate) const NO_CONCLUSION: Text = text::NO_CONCLUSION;

/// How many passages an answer quotes.
const MOST_QUOTED: usize = 3;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "LoreAnswer")]
pub(crate) struct Answer {
    pub status: Status,
    /// The bare name or phrase, or the theory that holds among several.
    pub short: Option<String>,
    /// In the report's language, with no word of the corpus.
    pub explanation: String,
    /// The passages that it rests on, by position in the evidence trail.
    pub evidence: Vec<usize>,
}

pub(crate) struct Answering<'a> {
    pub query: &'a str,
    pub is_about_ciphers: bool,
    pub findings: &'a Findings,
    pub language: Language,
}

impl Answering<'_> {
    fn with(
        &self,
        status: Status,
        explanation: Text,
        evidence: impl IntoIterator<Item = usize>,
    ) -> Answer {
        let mut positions = Vec::new();
        for position in evidence {
            if positions.len() < MOST_QUOTED && !positions.contains(&position) {
                positions.push(position);
            }
        }
        Answer {
            status,
            short: None,
            explanation: explanation.get(self.language).to_owned(),
            evidence: positions,
        }
    }

    pub(crate) fn answer(&self, lead: Option<&Hypothesis>) -> Answer {
        let findings = self.findings;
        let question = Question::parse(self.query);
        if let Some(check) = &findings.check {
            return self.of_check(check);
        }
        if let Some(lead) = lead.filter(|lead| lead.verdict != Verdict::Undetermined) {
            return self.of_verdict(lead, &question);
        }
        if let Some(decoded) =
            self.of_cipher().filter(|_| !matches!(question.kind, Kind::Theories(_)))
        {
            return decoded;
        }
        if let Some(found) = &findings.short_answer {
            let item = findings.evidence_trail.get(found.evidence);
            let (status, explanation) = match item.map(|item| (item.tier, item.flow)) {
                Some((Tier::Canon, _)) if found.is_spoken => (Status::Answered, text::SAID),
                Some((Tier::Canon, Flow::Branch)) => (Status::Partly, text::BRANCH),
                Some((Tier::Canon, _)) => (Status::Answered, text::STATED),
                _ => (Status::Partly, text::INDIRECT),
            };
            return Answer {
                short: Some(found.text.clone()),
                ..self.with(status, explanation, [found.evidence])
            };
        }
        // A passage that is only there for its cipher has nothing to do with the question.
        let trail = &findings.evidence_trail;
        let closest: Vec<_> =
            (0..trail.len()).filter(|&at| trail[at].found_by == Round::Question).collect();
        let is_request = question.kind == Kind::Open && question.asked().is_none();
        match findings.semantic {
            _ if findings.passages == 0 => self.with(Status::Cannot, text::NO_CORPUS, []),
            _ if closest.is_empty() => self.with(Status::Cannot, text::NOT_SAID, []),
            false => self.with(Status::Partly, text::NEEDS_MODELS, closest),
            true if is_request => self.with(Status::Partly, text::CLOSEST, closest),
            true => self.with(Status::Cannot, text::NOT_SAID, []),
        }
    }

    fn of_verdict(&self, lead: &Hypothesis, question: &Question) -> Answer {
        let findings = self.findings;
        let trail = &findings.evidence_trail;
        let is_choice =
            findings.hypotheses.iter().filter(|own| own.label == Origin::Theory).count() > 1;
        let short = match &question.kind {
            _ if lead.verdict < Verdict::Supported => None,
            Kind::Who(deed) => match lead.statement.strip_suffix(deed.as_str()) {
                Some(name) => Some(name.trim_end().to_owned()),
                None => findings.short_answer.as_ref().map(|found| found.text.clone()),
            },
            _ => is_choice.then(|| lead.statement.clone()),
        };
        let (status, explanation) = match (lead.verdict, basis(lead, trail)) {
            (Verdict::Contested | Verdict::Undetermined, _) => (Status::Partly, text::DISPUTED),
            (Verdict::Contradicted, Basis::OneCharacter) => (Status::Partly, text::DENIED),
            (Verdict::Contradicted, Basis::Branch) => (Status::Partly, text::BRANCH_NO),
            (Verdict::Contradicted, Basis::Joined) => (Status::Answered, text::JOINED_NO),
            (Verdict::Contradicted, _) => (Status::Answered, text::NO),
            (_, Basis::OneCharacter) if short.is_some() => (Status::Answered, text::SAID),
            (_, Basis::OneCharacter) => (Status::Partly, text::SAID),
            (_, Basis::Branch) => (Status::Partly, text::BRANCH),
            (_, Basis::Joined) => (Status::Answered, text::JOINED_YES),
            (_, Basis::Tentative) => (Status::Partly, text::TENTATIVE),
            (_, Basis::Indirect) => (Status::Partly, text::INDIRECT),
            (_, Basis::Canon) if short.is_some() => (Status::Answered, text::STATED),
            (_, Basis::Canon) => (Status::Answered, text::YES),
        };
        let is_official =
            |at: usize| trail.get(at).is_some_and(|item| item.tier != Tier::Community);
        let official = lead.judgements.iter().filter(|own| is_official(own.evidence));
        // Both sides of a dispute are shown, however many passages one side has.
        let firsts = [Stance::For, Stance::Against]
            .into_iter()
            .filter_map(|stance| official.clone().find(|own| own.stance == stance));
        Answer {
            short,
            ..self.with(status, explanation, firsts.chain(official.clone()).map(|own| own.evidence))
        }
    }

    /// A cipher that the user gave or, when ciphers were asked about, the first one solved.
    fn of_cipher(&self) -> Option<Answer> {
        let read = &self.findings.ciphers.read;
        let is_any_given = read.iter().any(|cipher| cipher.evidence.is_none());
        let mut wanted = read
            .iter()
            .filter(|cipher| cipher.evidence.is_none() || (self.is_about_ciphers && !is_any_given));
        let cipher = wanted.find(|cipher| cipher.plaintext.is_some())?;
        Some(Answer {
            short: cipher.plaintext.clone(),
            ..self.with(Status::Answered, text::DECODED, cipher.evidence)
        })
    }

    fn of_check(&self, check: &Check) -> Answer {
        let findings = self.findings;
        if findings
            .mystery_sources
            .iter()
            .all(|file| file.tier != Tier::Canon || file.passages == 0)
        {
            return self.with(Status::Cannot, text::NO_CORPUS, []);
        }
        if check.passages == 0 {
            return self.with(Status::Cannot, text::NO_DRAFT, []);
        }
        let found = if check.conflicts.is_empty() { text::NO_CONFLICTS } else { text::CONFLICTS };
        let mut answer = self.with(Status::Answered, found, 0..findings.evidence_trail.len());
        if !findings.semantic {
            answer.status = Status::Partly;
            answer.explanation =
                format!("{} {}", answer.explanation, text::CHECK_NEEDS_MODELS.get(self.language));
        }
        answer
    }
}
