//! Links, emphasis and tags inside a line of wikitext.

use std::sync::LazyLock;

use regex::Regex;

use super::line::Aside;
use crate::corpus::catalogue::words::wiki as words;
use crate::corpus::collector::Collector;
use crate::corpus::markup::{self, listed, one_line, pattern};

const LANGUAGES: &str = "ar cs de en es fi fr hu id it ja ko nl pl pt pt-br ru sv th tr uk vi zh";

static IMAGE_OPTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(thumb(nail)?|frame(d|less)?|border|left|right|cent(er|re)|none|upright|\d*x?\d+ ?px|\w+=.*)$",
    )
});
static EXTERNAL_LINK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\[(?:https?:)?//[^\s\]]*\s*([^\]\n]*)\]"));
static DECORATION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?im)'{5}|'''|''|(?-i:__[A-Z]+__)|^[*#:;]+|^-{4,}$|^\|-\||</?(?:gallery|tabber|pre|syntaxhighlight|ul|ol|table|math)\b[^<>]*>",
    )
});

/// The words of a line whose brackets are resolved.
pub(super) fn plain(text: &str) -> String {
    let text = EXTERNAL_LINK.replace_all(text, "$1");
    let text = markup::strip_tags(&DECORATION.replace_all(&text, ""));
    markup::tidy(&html_escape::decode_html_entities(&text))
}

/// Hides punctuation from the later passes; `plain` brings it back.
pub(super) fn escape(text: &str) -> String {
    let hide = |c: char| match c {
        '&' | ';' | '#' => c.to_string(),
        _ if c.is_ascii_punctuation() => format!("&#{};", c as u32),
        _ => c.to_string(),
    };
    text.chars().map(hide).collect()
}

/// `Lore:The_Drift#History` is `The Drift`. A colon followed by a space is part of a name.
pub(super) fn page_name(target: &str) -> String {
    let page = target.split('#').next().unwrap_or(target).replace('_', " ");
    let page = page.trim().trim_start_matches(':');
    let name = page.split_once(':').map(|(_, name)| name).filter(|name| !name.starts_with(' '));
    one_line(name.unwrap_or(page))
}

pub(super) fn is_file(target: &str) -> bool {
    words::FILES.all().contains(&namespace(target).as_str())
}

fn namespace(target: &str) -> String {
    target.split_once(':').map(|(prefix, _)| prefix.trim().to_lowercase()).unwrap_or_default()
}

/// What `[[target|label]]` shows.
pub(super) fn link(parts: &[String], asides: &mut Vec<Aside>, out: &mut Collector) -> String {
    let Some((target, labels)) = parts.split_first() else { return String::new() };
    let label = labels.last().map(|label| label.trim()).filter(|label| !label.is_empty());
    let namespace = namespace(target);
    if is_file(target) {
        if let Some(caption) = label.filter(|label| !IMAGE_OPTION.is_match(label)) {
            asides.push(Aside { text: caption.to_owned(), speaker: None });
        }
        return String::new();
    }
    if words::CATEGORIES.all().contains(&namespace.as_str()) || listed(LANGUAGES, &namespace) {
        return String::new();
    }
    let Some(label) = label else { return target.trim().trim_start_matches(':').replace('_', " ") };
    // "[[Mara Voss|her]]" and a link to a section give no other name for the page.
    let alias = plain(label);
    if alias.contains(char::is_uppercase) && !target.contains('#') && !namespace.starts_with("user")
    {
        out.alias(&alias, &page_name(target));
    }
    label.to_owned()
}
