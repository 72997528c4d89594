//! Twine stories, as Twee source and as published pages.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::script::{Line, Script};
use super::twine_macros::{self, StoryFormat};
use crate::corpus::branches::MARKS;
use crate::corpus::collector::Collector;
use crate::corpus::error::ReadError;
use crate::corpus::markup::{self, Rewrites, listed, pattern};
use crate::corpus::passage::Flow;
use crate::corpus::split::Lines;
use crate::corpus::struck;

/// Passages that set the story up.
const SETUP_NAMES: &str = "StoryData StoryTitle StoryInit StoryIncludes StorySettings StoryAuthor \
    StoryInterface StoryScript StoryStylesheet UserScript UserStylesheet PassageReady PassageDone";
/// Tags of passages that no player reads.
const UNSHOWN_TAGS: &str = "script stylesheet widget init startup annotation twine.private \
    twine.image twine.audio twine.video debug debug-header debug-footer debug-startup comment notes todo";

static HEADER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^::[ \t]*((?:\\.|[^\[{\n])*)(?:\[([^\]\n]*)\])?.*$"));
static FORMAT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?:"format"\s*:\s*|<tw-storydata\s[^<>]*\sformat=)"(\w+)"#));
/// Twine 2 keeps each passage in an element of its own, and Twine 1 in a `div`.
static STORED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"<tw-passagedata(\s[^<>]*)>([^<]*)</tw-passagedata>|<div(\stiddler=[^<>]*)>([^<]*)</div>",
    )
});
static ATTRIBUTE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\s(\w+)="([^"]*)""#));
static LINK: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[\[([^\[\]]*)\](?:\[.*?\])?\]"));
static STYLES: LazyLock<Rewrites> = LazyLock::new(|| {
    Rewrites::new(&[
        (r"~~(.+?)~~", struck::FIRST_GROUP),
        (r"==([^=<>]+)==", struck::FIRST_GROUP),
        (r"//(\S.*?)//", "$1"),
        (r"\*([^*\s][^*]*)\*", "$1"),
        (r"^\s*(?:!+|#+ |\* |>+ |-{3,}$|=+><=+|<=+>?|=+>)|@@(?:[.#]?[\w-]+(?::[^;@]*)?;)*", ""),
        (r"''|\*|__|\^\^|^\\|\\$", ""),
    ])
});

struct Passage<'a> {
    name: &'a str,
    tags: &'a str,
    body: &'a str,
    first_line: usize,
    /// Its line breaks are the file's own.
    spans_lines: bool,
}

pub(in crate::corpus) fn is_published(page: &str) -> bool {
    STORED.is_match(page)
}

pub(in crate::corpus) fn read_source(
    text: &str,
    title: &str,
    out: &mut Collector,
) -> Result<(), ReadError> {
    let numbers = Lines::of(text);
    let format = story_format(text);
    let mut script = Script::new(title, out);
    let mut headers = HEADER.captures_iter(text).peekable();
    while let Some(header) = headers.next() {
        let start = header.get_match().end();
        let end = headers.peek().map_or(text.len(), |next| next.get_match().start());
        let passage = Passage {
            name: &header[1].replace('\\', ""),
            tags: header.get(2).map_or("", |tags| tags.as_str()),
            body: &text[start..end],
            first_line: numbers.at(start),
            spans_lines: true,
        };
        passage.write(format, &mut script)?;
    }
    script.flush()
}

pub(in crate::corpus) fn read_published(
    page: &str,
    title: &str,
    out: &mut Collector,
) -> Result<(), ReadError> {
    let numbers = Lines::of(page);
    let format = story_format(page.rfind("<tw-storydata ").map_or("", |start| &page[start..]));
    let mut script = Script::new(title, out);
    for stored in STORED.captures_iter(page) {
        let [attributes, body] = stored.extract().1;
        let attribute = |names: &str| {
            let found = ATTRIBUTE.captures_iter(attributes).find(|found| listed(names, &found[1]));
            found.map(|found| html_escape::decode_html_entities(&found[2]).into_owned())
        };
        let is_twine_1 = stored.get(3).is_some();
        let mut body = html_escape::decode_html_entities(body).into_owned();
        if is_twine_1 {
            body = body.replace("\\n", "\n").replace("\\t", " ").replace("\\s", "\\");
        }
        let passage = Passage {
            name: &attribute("name tiddler").unwrap_or_default(),
            tags: &attribute("tags").unwrap_or_default(),
            body: &body,
            first_line: numbers.at(stored.get_match().start()),
            spans_lines: !is_twine_1,
        };
        passage.write(format, &mut script)?;
    }
    script.flush()
}

fn story_format(text: &str) -> StoryFormat {
    match FORMAT.captures(text).as_ref().map(|found| &found[1]) {
        Some("Harlowe") => StoryFormat::Harlowe,
        Some("Chapbook") => StoryFormat::Chapbook,
        Some("SugarCube" | "Snowman") => StoryFormat::Angled,
        _ => StoryFormat::Unstated,
    }
}

impl Passage<'_> {
    fn write(&self, format: StoryFormat, script: &mut Script) -> Result<(), ReadError> {
        let has_unshown_tag =
            self.tags.split(' ').any(|tag| listed(UNSHOWN_TAGS, &tag.to_lowercase()));
        if has_unshown_tag || listed(SETUP_NAMES, &self.name.replace(' ', "")) {
            return Ok(());
        }
        script.open_scene(self.name)?;
        for (index, line) in twine_macros::resolve(self.body, format).lines().enumerate() {
            let number = self.first_line + if self.spans_lines { index } else { 0 };
            let line = STYLES.apply(line);
            let around_links = LINK.replace_all(&line, "");
            if markup::strip(&around_links).contains(char::is_alphanumeric) {
                let text = LINK.replace_all(&line, |link: &Captures| label(&link[1]).to_owned());
                script.add(Line::new(markup::strip(&text), Flow::Main, number))?;
                continue;
            }
            // Links that stand alone are the player's options.
            for link in LINK.captures_iter(&line) {
                script.add(Line::new(markup::strip(label(&link[1])), Flow::Choice, number))?;
            }
            let marks = markup::strip(&around_links).replace(|c| !is_mark(c), "");
            script.add(Line::new(marks, Flow::Main, number))?;
        }
        Ok(())
    }
}

fn is_mark(letter: char) -> bool {
    MARKS.contains(&letter) || struck::OPEN.starts_with(letter) || struck::CLOSE.starts_with(letter)
}

/// What `label|target`, `label->target` or `target<-label` shows.
fn label(link: &str) -> &str {
    let before_target = link.rsplit_once("->").or(link.split_once('|')).map(|(label, _)| label);
    before_target.or(link.split_once("<-").map(|(_, label)| label)).unwrap_or(link)
}
