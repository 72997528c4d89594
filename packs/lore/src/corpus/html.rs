//! HTML pages, without their scripts, menus and footers.

use std::borrow::Cow;
use std::sync::LazyLock;

use foldhash::HashSet;
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use regex::{Captures, Regex};

use super::code;
use super::collector::Collector;
use super::error::ReadError;
use super::markup::{STRIKE_TAGS, blank_out, listed, one_line, pattern, spell_out_styles, tidy};
use super::prose::{Page, fact};
use super::skip::SkipReason;
use super::split::{LineSpan, Lines};
use super::struck;
use super::table::{Span, Table};

const UNSHOWN: &str = "script style noscript template svg nav button select iframe";
/// Menus and readers' comments: those of MediaWiki, Fandom, blogs and Discord exports.
const NAVIGATION_CLASSES: &str = "mw-editsection toc navbox reference mw-jump-link catlinks \
    printfooter mw-cite-backlink global-navigation global-footer mw-footer \
    article-comments comment-list comments-area preamble__entries-container postamble__entry \
    chatlog__reply chatlog__reactions chatlog__timestamp chatlog__short-timestamp \
    chatlog__edited-timestamp chatlog__system-notification-content";
const VOID: &str = "area base br col embed hr img input link meta source track wbr";
const BLOCKS: &str = "p div section article aside main header footer blockquote pre ul ol dl li \
    dt dd figure figcaption caption details summary address hr body center form";

/// A comment in an export from Google Docs, and its mark in the text.
static MARGIN_COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r##"(?s)<div[^<>]*>\s*<p[^<>]*>\s*<a href="#cmnt_ref\d.*?</div>|<a href="#cmnt\d.*?</a>"##,
    )
});

fn tokens(source: &str) -> impl Iterator<Item = Token<usize>> {
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    let mut hidden: Option<(Vec<u8>, usize)> = None;
    Tokenizer::new_with_emitter(source, emitter).flatten().filter(move |token| {
        let was_shown = hidden.is_none();
        match (token, &mut hidden) {
            (Token::StartTag(tag), None) if is_hidden(tag) => hidden = Some((tag.name.to_vec(), 1)),
            (Token::StartTag(tag), Some((name, open))) if **tag.name == **name => *open += 1,
            (Token::EndTag(tag), Some((name, open))) if **tag.name == **name => *open -= 1,
            _ => {}
        }
        hidden.take_if(|(_, open)| *open == 0);
        was_shown && hidden.is_none()
    })
}

fn is_hidden(tag: &StartTag<usize>) -> bool {
    let name = String::from_utf8_lossy(&tag.name);
    let has_content = !tag.self_closing && !listed(VOID, &name);
    let style = tag.attributes.get(b"style".as_slice());
    let style = style.map(|style| String::from_utf8_lossy(&style.value).replace(' ', ""));
    let is_invisible = tag.attributes.contains_key(b"hidden".as_slice())
        || style.is_some_and(|style| style.contains("display:none"));
    has_content && (is_invisible || listed(UNSHOWN, &name) || has_class(tag, NAVIGATION_CLASSES))
}

fn has_class(tag: &StartTag<usize>, wanted: &str) -> bool {
    tag.attributes.get(b"class".as_slice()).is_some_and(|classes| {
        String::from_utf8_lossy(&classes.value).split(' ').any(|class| listed(wanted, class))
    })
}

/// The words of a fragment.
pub(super) fn text_of(fragment: &str) -> String {
    let separator = |name: &[u8]| match &*String::from_utf8_lossy(name) {
        name if listed(BLOCKS, name) || listed("br tr h1 h2 h3 h4 h5 h6", name) => "\n",
        "td" | "th" => " ",
        _ => "",
    };
    let is_strike = |name: &[u8]| listed(STRIKE_TAGS, &String::from_utf8_lossy(name));
    let fragment = spell_out_styles(fragment);
    let pieces = tokens(&fragment).map(|token| match token {
        Token::String(text) => String::from_utf8_lossy(&text.value).into_owned(),
        Token::StartTag(tag) if is_strike(&tag.name) => struck::OPEN.to_owned(),
        Token::EndTag(tag) if is_strike(&tag.name) => struck::CLOSE.to_owned(),
        Token::StartTag(tag) => separator(&tag.name).to_owned(),
        Token::EndTag(tag) => separator(&tag.name).to_owned(),
        _ => String::new(),
    });
    tidy(&pieces.collect::<String>())
}

/// Google Docs strikes text out by a class of its style sheet, and not in the tag.
fn with_struck_classes_inline(source: &str) -> Cow<'_, str> {
    static RULE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\.([\w-]+)\s*\{[^{}]*line-through"));
    static CLASSES: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\sclass="([^"]*)""#));
    let struck: HashSet<_> =
        RULE.captures_iter(source).map(|rule| rule.extract::<1>().1[0]).collect();
    if struck.is_empty() {
        return source.into();
    }
    CLASSES.replace_all(source, |found: &Captures| {
        let is_struck = found[1].split(' ').any(|class| struck.contains(class));
        format!("{}{}", &found[0], if is_struck { " data-line-through" } else { "" })
    })
}

pub(super) fn read(source: &str, title: &str, out: &mut Collector) -> Result<(), ReadError> {
    let source = blank_out(&MARGIN_COMMENT, source);
    let source = &spell_out_styles(&with_struck_classes_inline(&source));
    let lines = Lines::of(source);
    let mut reader = Reader { page: Page::new(title, out), state: State::default() };
    for token in tokens(source) {
        match token {
            Token::StartTag(tag) => reader.start(&tag)?,
            Token::EndTag(tag) => reader.end(&String::from_utf8_lossy(&tag.name))?,
            Token::String(text) => {
                let raw = source.get(text.span.start..text.span.end).unwrap_or_default();
                let start = text.span.start + raw.len() - raw.trim_start().len();
                let span = lines.span(&(start..start + raw.trim().len()));
                reader.write(&String::from_utf8_lossy(&text.value), span);
            }
            _ => {}
        }
    }
    reader.end("table")?;
    reader.page.finish()
}

struct Reader<'a, 'b> {
    page: Page<'a, 'b>,
    state: State,
}

#[derive(Default)]
struct State {
    text: String,
    lines: Option<LineSpan>,
    table: Table,
    in_cell: bool,
    in_item: bool,
    in_pre: bool,
    in_label: bool,
    /// A term that waits for its definition.
    label: Option<String>,
    has_main_heading: bool,
}

impl Reader<'_, '_> {
    fn write(&mut self, text: &str, lines: LineSpan) {
        let state = &mut self.state;
        if !text.trim().is_empty() {
            state.lines.get_or_insert(lines).last = lines.last;
        }
        let text = if state.in_pre { text.to_owned() } else { text.replace('\n', " ") };
        self.mark(&text);
    }

    /// Adds text that has no place of its own in the file.
    fn mark(&mut self, text: &str) {
        if !self.state.table.write(text) {
            self.state.text.push_str(text);
        }
    }

    fn start(&mut self, tag: &StartTag<usize>) -> Result<(), ReadError> {
        match &*String::from_utf8_lossy(&tag.name) {
            "body" if has_class(tag, "ns-talk") => return Err(SkipReason::TalkPage.into()),
            "table" => self.end_row()?,
            "tr" => {
                self.end_row()?;
                self.state.table.open_row();
            }
            name @ ("td" | "th") => {
                self.end_block()?;
                let span = |name: &[u8]| {
                    str::from_utf8(&tag.attributes.get(name)?.value).ok()?.trim().parse().ok()
                };
                self.state
                    .table
                    .open_cell(name == "th", Span::of(span(b"rowspan"), span(b"colspan")));
                self.state.in_cell = true;
            }
            "br" if self.state.in_cell => self.write(" ", LineSpan::default()),
            "br" => self.state.text.push('\n'),
            name if listed(STRIKE_TAGS, name) => self.mark(struck::OPEN),
            name if listed(BLOCKS, name) || heading_level(name).is_some() => {
                self.end_block()?;
                self.state.in_item |= name == "li" || name == "dd";
                self.state.in_pre |= name == "pre";
                self.state.in_label = name == "dt" || has_class(tag, "pi-data-label");
            }
            _ => {}
        }
        Ok(())
    }

    fn end(&mut self, name: &str) -> Result<(), ReadError> {
        match (name, heading_level(name)) {
            ("title", _) => {
                let title = one_line(&std::mem::take(&mut self.state.text));
                self.state.lines = None;
                if !title.is_empty() {
                    self.page.title = title;
                }
            }
            ("tr", _) => self.end_row()?,
            _ if listed(STRIKE_TAGS, name) => self.mark(struck::CLOSE),
            ("table", _) => {
                self.end_row()?;
                self.state.table = Table::default();
            }
            (_, Some(level)) if !self.state.in_cell && !self.state.in_label => {
                let text = one_line(&std::mem::take(&mut self.state.text));
                self.page.flush()?;
                // <title> often carries the site's name too.
                if level == 1 && !text.is_empty() && !self.state.has_main_heading {
                    self.state.has_main_heading = true;
                    self.page.title.clone_from(&text);
                }
                self.page.heading(level, &text, self.state.lines.take().unwrap_or_default())?;
            }
            (_, level) if level.is_some() || listed(BLOCKS, name) => {
                self.end_block()?;
                self.state.in_item &= !listed("li dd ul ol dl", name);
                self.state.in_pre &= name != "pre";
            }
            _ => {}
        }
        Ok(())
    }

    fn end_row(&mut self) -> Result<(), ReadError> {
        self.end_block()?;
        self.state.in_cell = false;
        let row = self.state.table.end_row();
        self.page.item(&row, self.state.lines.take().unwrap_or_default())
    }

    fn end_block(&mut self) -> Result<(), ReadError> {
        let state = &mut self.state;
        if state.table.write(" ") {
            return Ok(());
        }
        let text = tidy(&std::mem::take(&mut state.text));
        let Some(lines) = state.lines.filter(|_| !text.is_empty()) else {
            // The mark of a stroke waits for the next words.
            state.text = text;
            return Ok(());
        };
        if std::mem::take(&mut state.in_label) {
            state.label = Some(state.label.take().map_or(text.clone(), |l| format!("{l}, {text}")));
            return Ok(());
        }
        state.lines = None;
        match state.label.take() {
            Some(label) => self.page.item(&fact(&label, &text), lines),
            None if state.in_pre && code::has_comment(&text) => self.page.code(&text, lines),
            None if state.in_item => self.page.item(&text, lines),
            None => self.page.paragraph(&text, lines),
        }
    }
}

fn heading_level(name: &str) -> Option<usize> {
    name.strip_prefix('h')?.parse().ok().filter(|level| (1..=6).contains(level))
}
