//! What a template call says. Its definition is not at hand, so its arguments stand for it.

use std::sync::LazyLock;

use regex::Regex;

use super::brackets::{Aside, Line};
use super::inline;
use crate::corpus::markup::{listed, pattern};
use crate::corpus::prose::fact;

/// Notices and navigation, which say nothing about the game.
const SILENT: &str = "stub cleanup main see seealso for about redirect reflist citation cn fact \
    clear toc anchor navbox disambig delete wip displaytitle defaultsort \
    spoiler spoilers featured ref clr -";
/// These style their last argument.
const WRAPPERS: &str = "color colour fontcolor font lang w wp wikipedia link l size";
/// These set their section apart from canon or, above the first heading, their page.
const NOT_CANON: &str =
    "non-canon noncanon non-canonical fanon cutcontent removedcontent unused speculation";
const QUOTES: &str = "quote cquote blockquote quotation quotebox";
const LAYOUT_KEYS: &str = "style class align float imagesize imagewidth imageheight collapsed";

static NAMED: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)^\s*([^=<>\[\n]{1,60}?)\s*=(.*)$"));
static PICTURE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^(.*\.(png|jpe?g|gif|svg|webp|ogg)|\d+px)$"));

struct Argument<'a> {
    /// Empty for a positional argument.
    name: &'a str,
    value: &'a str,
}

/// Where a call stands in its line.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Position {
    Alone,
    First,
    Inside,
}

pub(super) fn expand(parts: &[String], title: &str, position: Position, line: &mut Line) -> String {
    let Some((written, rest)) = parts.split_first() else { return String::new() };
    let stands_alone = position != Position::Inside;
    let name = written.to_lowercase().replace([' ', '_', '\n'], "");
    let name = name.trim_start_matches("template:").split(':').next().unwrap_or_default();
    let arguments: Vec<Argument> = rest.iter().filter_map(|part| argument(part)).collect();
    let positional = || arguments.iter().filter(|a| a.name.is_empty()).map(|a| a.value);
    let named =
        |names| arguments.iter().find(|a| listed(names, &a.name.to_lowercase())).map(|a| a.value);
    let facts =
        || arguments.iter().map(|a| fact(a.name, &list_in_line(a.value))).collect::<Vec<_>>();
    match name {
        "pagename" | "basepagename" | "fullpagename" => title.to_owned(),
        "!" => "|".into(),
        "=" | "'" | "'s" | "*" | "·" => inline::escape(name),
        "mdash" | "ndash" => format!("&{name};"),
        "snd" | "spacedndash" => " &ndash; ".into(),
        "br" | "nbsp" => " ".into(),
        _ if name.starts_with('#') || listed(SILENT, name) || name == "citationneeded" => {
            String::new()
        }
        _ if position == Position::Alone && listed(NOT_CANON, name) => {
            line.notice = Some(written.trim().to_owned());
            facts().into_iter().filter(|fact| fact != "section").collect::<Vec<_>>().join("\n")
        }
        // Alone, it is a notice. In a sentence or a field, as `{{Deceased}}`, its name is what it says.
        _ if rest.is_empty() && position != Position::Alone => {
            format!("&#91;{}&#93;", written.trim())
        }
        "frac" | "sfrac" => match positional().collect::<Vec<_>>()[..] {
            [whole, above, below] => format!("{whole} {above}/{below}"),
            [above, below] => format!(" {above}/{below}"),
            ref below => format!(" 1/{}", below.concat()),
        },
        "strike" | "strikethrough" | "struck" | "del" => format!("<s>{}</s>", facts().join(" ")),
        _ if listed(WRAPPERS, name) => {
            positional().next_back().or(named("text")).unwrap_or_default().to_owned()
        }
        _ if listed(QUOTES, name) && named("text quote").or(positional().next()).is_some() => {
            let mut positional = positional();
            let text = named("text quote").or_else(|| positional.next()).unwrap_or_default();
            let speaker = named("speaker author by character").or_else(|| positional.next());
            line.asides.push(Aside { text: text.to_owned(), speaker: speaker.map(inline::plain) });
            String::new()
        }
        _ if positional().count() == arguments.len() && !name.contains("infobox") => {
            positional().collect::<Vec<_>>().join(if stands_alone { "\n" } else { ", " })
        }
        _ if name.contains("infobox") || (stands_alone && arguments.len() > 1) => {
            line.asides.push(Aside { text: facts().join("\n"), speaker: None });
            String::new()
        }
        _ => facts().join("; "),
    }
}

fn argument(part: &str) -> Option<Argument<'_>> {
    let [name, value] = NAMED.captures(part).map_or(["", part], |found| found.extract().1);
    let name = if name.parse::<u32>().is_ok() { "" } else { name };
    let value = value.trim();
    let is_layout = listed(LAYOUT_KEYS, &name.to_lowercase().replace(['_', ' '], ""))
        && (name.starts_with("image")
            || value.contains([':', '-'])
            || listed("left right center", value));
    (!value.is_empty() && !is_layout && !PICTURE.is_match(value))
        .then_some(Argument { name, value })
}

/// A field that lists several values keeps them all beside its name.
fn list_in_line(value: &str) -> String {
    static BREAK: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)(\s*(<br\s*/?>|\n)[*#\s]*)+"));
    BREAK.replace_all(value.trim_start_matches(['*', ' ']), ", ").replace("., ", ". ")
}
