//! SubRip, WebVTT and SubStation subtitles.

use std::sync::LazyLock;

use regex::Regex;

use super::collector::{Collector, Labels};
use super::error::ReadError;
use super::markup::{self, one_line, pattern};
use super::plain::speaker_label;
use super::skip::SkipReason;
use super::split::{LineSpan, MAX_PASSAGE_BYTES, ends_sentence};

static TIMING: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(\d[\d:,.]+)\s*-->\s*(\d[\d:,.]+)"));
static VOICE: LazyLock<Regex> = LazyLock::new(|| pattern(r"<v(?:\.[^\s>]*)?\s+([^>]+)>"));
/// WebVTT's voices, classes and karaoke times.
static CUE_TAG: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"</?(?:v|c|lang)(?:[.\s][^>]*)?>|<\d[\d:.]*>"));
static OVERRIDE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{[^{}]*\}"));
static DRAWING: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{[^{}]*\\p[1-9]"));

struct Cue<'a> {
    start: &'a str,
    end: &'a str,
    speaker: Option<String>,
    text: String,
    lines: LineSpan,
    /// It begins with a dash or a name, so it does not continue the cue before.
    opens_turn: bool,
}

pub(super) fn read_cues(text: &str, title: &str, out: &mut Collector) -> Result<(), ReadError> {
    let mut cues: Vec<Cue> = Vec::new();
    let mut timing = None;
    let mut is_first_line = false;
    let mut lines = (1..).zip(text.lines().map(str::trim)).peekable();
    while let Some((number, line)) = lines.next() {
        out.check()?;
        let before_timing = lines.peek().is_some_and(|(_, next)| TIMING.is_match(next));
        if let Some(found) = TIMING.captures(line) {
            timing = Some(found.extract::<2>().1);
            is_first_line = true;
        } else if line.is_empty() || (before_timing && line.parse::<u32>().is_ok()) {
            timing = None;
        } else if let Some([start, end]) = timing {
            let voice = VOICE.captures(line).map(|voice| voice[1].to_owned());
            let shown = markup::strip(&CUE_TAG.replace_all(line, ""));
            let words = shown.strip_prefix("- ").filter(|rest| rest.contains(char::is_alphabetic));
            let text = words.unwrap_or(&shown).to_owned();
            let speaker = voice.or_else(|| speaker_label(&text).map(str::to_owned));
            let opens_turn = words.is_some() || speaker.is_some();
            let cue = Cue { start, end, speaker, text, lines: LineSpan::one(number), opens_turn };
            match cues.last_mut() {
                Some(last) if !is_first_line && !opens_turn => last.extend(&cue),
                _ => cues.push(cue),
            }
            is_first_line = false;
        }
    }
    write(cues, title, out)
}

pub(super) fn read_substation(
    text: &str,
    title: &str,
    out: &mut Collector,
) -> Result<(), ReadError> {
    let mut columns = "Layer,Start,End,Style,Name,MarginL,MarginR,MarginV,Effect,Text";
    let mut cues = Vec::new();
    let mut malformed = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        out.check()?;
        if let Some(format) = line.strip_prefix("Format:").filter(|f| f.trim().ends_with("Text")) {
            columns = format;
        }
        let Some(event) = line.strip_prefix("Dialogue:") else { continue };
        let get = |names: &[&str]| {
            let values = event.splitn(columns.split(',').count(), ',');
            let mut fields = columns.split(',').zip(values);
            fields.find(|(name, _)| names.contains(&name.trim())).map(|(_, value)| value.trim())
        };
        let times = get(&["Start"]).zip(get(&["End"]));
        let Some(((start, end), text)) = times.zip(get(&["Text"])) else {
            malformed.push(number);
            continue;
        };
        if DRAWING.is_match(text) {
            continue;
        }
        let text = OVERRIDE.replace_all(text, "");
        let text = one_line(&text.replace("\\N", " ").replace("\\n", " ").replace("\\h", " "));
        let speaker = get(&["Name", "Actor"]).filter(|name| !name.is_empty()).map(str::to_owned);
        let lines = LineSpan::one(number);
        cues.push(Cue { start, end, speaker, text, lines, opens_turn: false });
    }
    out.skip_lines(&malformed, SkipReason::TooFewFields);
    write(cues, title, out)
}

impl<'a> Cue<'a> {
    fn extend(&mut self, next: &Cue<'a>) {
        self.text.push(' ');
        self.text.push_str(&next.text);
        self.end = next.end;
        self.lines.last = next.lines.last;
    }

    fn is_continued_by(&self, next: &Cue) -> bool {
        let same_voice = next.speaker == self.speaker || next.speaker.is_none();
        same_voice
            && (!next.opens_turn || next.speaker.is_some())
            && !ends_sentence(&self.text)
            && (next.text.starts_with(char::is_lowercase) || self.text.ends_with(','))
            && self.text.len() + next.text.len() < MAX_PASSAGE_BYTES / 2
    }
}

/// A sentence that runs over several cues becomes one passage.
fn write(mut cues: Vec<Cue>, title: &str, out: &mut Collector) -> Result<(), ReadError> {
    cues.dedup_by(|next, cue| {
        let continues = cue.is_continued_by(next);
        if continues {
            cue.extend(next);
        }
        continues
    });
    cues.into_iter().try_for_each(|cue| {
        let labels =
            Labels { title: Some(title.to_owned()), speaker: cue.speaker, ..Labels::default() };
        out.add(&cue.text, &labels, &format!("{} to {}, {}", cue.start, cue.end, cue.lines))
    })
}
