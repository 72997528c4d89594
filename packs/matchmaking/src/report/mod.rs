//! Composes the audit. Every figure is read from a step's output by its place there.

mod abuse;

mod comparison;
mod files;
mod gates;
mod opening;
mod outline;
mod quality;
mod queue;
mod rating;
mod stated;
#[cfg(test)]
mod tests;
mod working;

use questline_core::state::Run;
use questline_report::{
    Block, Cursor, Data, Document, Draft, Headline, Line, Section, Summary, background,
};

pub(crate) use self::gates::GATES;
pub(crate) use self::outline::Part;
use self::outline::Topic;
use crate::findings::{ABUSE, QUALITY, RATING};
use crate::labels;
use crate::skills::Conclusion;

/// How many actions open the report.
pub(crate) const TOP_ACTIONS: usize = 3;

/// What a report is made from. A failed step's cursor holds nothing.
pub(crate) struct Material<'a> {
    pub object: String,
    pub run: &'a Run,
    pub requirements: Cursor<'a>,
    pub evidence: Cursor<'a>,
    pub analysis: Cursor<'a>,
    pub knowledge: Cursor<'a>,
    pub advisor: Cursor<'a>,
    pub conclusion: Option<Conclusion>,
}

impl<'a> Material<'a> {
    pub(crate) fn draft(&self) -> Draft<'a> {
        let (decision, language) = (&self.run.spec.decision, self.analysis.language());
        let has_stated_values = self.requirements.each("stated").next().is_some();
        let topics = outline::topics(decision, has_stated_values, self.has_files());
        let write = |topic: &Topic| {
            let mut section = topic.empty_section(language);
            self.fill(*topic, &mut section);
            section
        };
        let kind = match self.analysis.has("log") {
            true => language.pick("Matchmaking audit", "Kiểm định ghép trận"),
            false => language.pick("Matchmaking review", "Đánh giá ghép trận"),
        };
        let document = Document {
            language,
            title: format!("{kind}: {}", self.object),
            question: self.run.spec.request.query.clone(),
            sections: topics.iter().map(write).collect(),
            ..Document::default()
        };
        let outputs =
            [&self.requirements, &self.evidence, &self.analysis, &self.knowledge, &self.advisor];
        let sources = self.knowledge.each("citations");
        Draft {
            document,
            outline: topics.iter().map(|topic| topic.empty_section(language)).collect(),
            outputs: outputs.map(Cursor::clone).into(),
            sources: sources
                .chain(self.evidence.each("authoritative_docs"))
                .chain(self.evidence.each("recent_news"))
                .collect(),
            notes: self.notes(),
            disclosure: self.advisor.at("disclosure"),
        }
    }

    fn fill(&self, topic: Topic, section: &mut Section) {
        match topic {
            Topic::Verdict => opening::verdict(self, section),
            Topic::Disclosure => opening::disclosure(self, section),
            Topic::Actions => opening::actions(self, section),
            Topic::Risks => opening::risks(self, section),
            Topic::Scenarios => opening::scenarios(self, section),
            Topic::Working => working::write(self, section),
            Topic::Comparison => comparison::write(self, section),
            Topic::Stated => stated::write(self, section),
            Topic::Files => files::write(&self.analysis, section),
            Topic::Part(part) => self.fill_part(part, section),
            Topic::Background => {
                let at = |path| self.knowledge.at(path);
                let news = self.evidence.at("recent_news");
                section.blocks = background(
                    &self.notes(),
                    &news,
                    &at("citations"),
                    &at("further_reading"),
                    &at("gaps"),
                );
            }
        }
    }

    fn fill_part(&self, part: Part, section: &mut Section) {
        let findings = self.analysis.at(part.place());
        if !findings.has("") {
            section.blocks.push(Block::Claim(findings.say("Not measured: {?}.", "Chưa đo: {?}.")));
            let notes = self.notes();
            let on_topic = notes.iter().filter(|note| {
                note.each("topics").any(|topic| part.topics().contains(&topic.str("")))
            });
            let advice = |note: &Cursor| {
                let sources = note.each("sources").map(|id| id.str(""));
                Block::Claim(note.show("{title:prose}. {advice:prose}").citing(sources))
            };
            return section.blocks.extend(on_topic.map(advice));
        }
        match part {
            Part::Rating => rating::write(&findings, section),
            Part::Quality => quality::write(&findings, section),
            Part::Queue => queue::write(&findings, section),
            Part::Abuse => abuse::write(&findings, section),
        }
    }

    fn has_files(&self) -> bool {
        self.analysis.has("log") || self.analysis.has("tickets")
    }

    /// The evidence step's notes stand in when the knowledge step failed.
    fn notes(&self) -> Vec<Cursor<'a>> {
        match self.knowledge.has("notes") {
            true => self.knowledge.each("notes").collect(),
            false => self.evidence.each("method_notes").collect(),
        }
    }

    /// A verdict stands only when every step that it needs succeeded.
    fn verdict(&self) -> &'a str {
        match self.advisor.str("verdict") {
            verdict if !verdict.is_empty() && self.run.can_give_verdict() => verdict,
            _ => "Inconclusive",
        }
    }

    pub(crate) fn summary(&self) -> Summary {
        let lopsided = "/decision/established/lopsided_share/value";
        let headline = [
            ("lopsided_share", lopsided.to_owned()),
            ("wait_p90_seconds", "/decision/wait_p90_seconds/value".to_owned()),
            ("match_quality", format!("{QUALITY}/overall/quality/value")),
            ("best_log_loss", format!("{RATING}/systems/0/log_loss/value")),
            ("flagged_smurfs", format!("{ABUSE}/smurfs/flagged")),
            ("matches", "/log/reading/matches".to_owned()),
            ("players", "/log/reading/players".to_owned()),
        ];
        let read = |(name, path): (&str, String)| Headline {
            name: name.to_owned(),
            value: self.analysis.at(&path).value().as_number().cloned(),
        };
        Summary {
            verdict: self.verdict().to_owned(),
            headline: headline.map(read).into(),
            concern: self.analysis.number(lopsided),
            data: Some(self.data()),
            evidence: None,
        }
    }

    fn data(&self) -> Data {
        let reading = self.analysis.at("log/reading");
        let count = |path: &str| reading.at(path).value().as_u64().unwrap_or_default();
        let dropped = reading.at("dropped").value().as_object().into_iter().flatten();
        let warnings = ["log", "tickets"].map(|file| files::warnings(&self.analysis.at(file)));
        Data {
            rows: count("rows"),
            matches: count("matches"),
            players: count("players"),
            dropped: dropped
                .map(|(reason, rows)| (reason.clone(), rows.as_u64().unwrap_or_default()))
                .collect(),
            warnings: warnings.iter().flatten().map(|line| line.text(reading.language())).collect(),
        }
    }
}

/// Words a finding that the log may be unable to give.
fn measured_or_why(finding: &Cursor, word: impl Fn(&Cursor) -> Line) -> Line {
    match finding.has("measured") {
        true => word(&finding.at("measured")),
        false => labels::line(labels::UNSUPPORTED, finding, "unsupported"),
    }
}
