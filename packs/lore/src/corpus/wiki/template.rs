//! What a template call says. Its definition is not at hand, so its arguments stand for it.

use std::sync::LazyLock;

use regex::Regex;

use super::line::{Aside, Line};
use super::{inline, numbers};
use crate::corpus::markup::{listed, pattern};
use crate::corpus::prose::fact;

/// Notices and navigation, which say nothing about the game.
const SILENT: &str = "comment todo void stub cleanup main see seealso for about redirect reflist citation cn fact \
    clear toc anchor navbox disambig delete wip displaytitle defaultsort \
    citationneeded spoilers featured ref clr - clarify verify update expand rewrite \
    merge editnote editornote";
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

/// The arguments of a call, without those that only lay it out.
struct Arguments<'a>(Vec<Argument<'a>>);

impl<'a> Arguments<'a> {
    fn positional(&self) -> Vec<&'a str> {
        let unnamed = self.0.iter().filter(|argument| argument.name.is_empty());
        unnamed.map(|argument| argument.value).collect()
    }

    fn named(&self, names: &str) -> Option<&'a str> {
        let found = self.0.iter().find(|argument| listed(names, &argument.name.to_lowercase()));
        found.map(|argument| argument.value)
    }

    fn facts(&self) -> Vec<String> {
        self.0.iter().map(|argument| fact(argument.name, &list_in_line(argument.value))).collect()
    }

    fn quotation(&self) -> Option<Aside> {
        let mut positional = self.positional().into_iter();
        let text = self.named("text quote").or_else(|| positional.next())?;
        let speaker = self.named("speaker author by character").or_else(|| positional.next());
        Some(Aside { text: text.to_owned(), speaker: speaker.map(inline::plain) })
    }
}

/// What a call shows in its line. What stands apart from the line is added to the line's asides.
pub(super) fn expand(parts: &[String], title: &str, position: Position, line: &mut Line) -> String {
    let Some((written, rest)) = parts.split_first() else { return String::new() };
    let name = written.to_lowercase().replace([' ', '_', '\n'], "");
    let name = name.trim_start_matches("template:").split(':').next().unwrap_or_default();
    let arguments = Arguments(rest.iter().filter_map(|part| argument(part)).collect());
    let after_colon = written.split_once(':').map(|(_, first)| first);
    let after_colon = after_colon.filter(|_| !written.to_lowercase().starts_with("template:"));
    if let Some(shown) =
        numbers::shown(name, after_colon, &arguments.positional(), arguments.named("u ul"))
    {
        return shown;
    }
    // An editor's doubt of a sentence stays beside it, and their reasons do not.
    if listed("dubious disputed", name) {
        return if position == Position::Inside {
            format!(" &#91;{name}&#93;")
        } else {
            String::new()
        };
    }
    if let Some(shown) = constant(name, title) {
        return shown;
    }
    if position == Position::Alone && listed(NOT_CANON, name) {
        line.notice = Some(written.trim().to_owned());
        let mut facts = arguments.facts();
        facts.retain(|fact| fact != "section");
        return facts.join("\n");
    }
    // Alone, it is a notice. In a sentence or a field, as `{{Deceased}}`, its name is what it says.
    // A spoiler warning is a notice wherever it stands.
    if rest.is_empty() && position != Position::Alone && name != "spoiler" {
        return format!("&#91;{}&#93;", written.trim());
    }
    if let Some(shown) = styled(name, &arguments) {
        return shown;
    }
    if listed(QUOTES, name)
        && let Some(quotation) = arguments.quotation()
    {
        line.asides.push(quotation);
        return String::new();
    }
    let opens_line = position != Position::Inside;
    let is_infobox = name.contains("infobox");
    let positional = arguments.positional();
    if positional.len() == arguments.0.len() && !is_infobox {
        return positional.join(if opens_line { "\n" } else { ", " });
    }
    if is_infobox || (opens_line && arguments.0.len() > 1) {
        line.asides.push(Aside { text: arguments.facts().join("\n"), speaker: None });
        return String::new();
    }
    arguments.facts().join("; ")
}

/// What a template shows whatever its arguments are.
fn constant(name: &str, title: &str) -> Option<String> {
    Some(match name {
        "pagename" | "basepagename" | "fullpagename" => title.to_owned(),
        "!" => "|".into(),
        "=" | "'" | "'s" | "*" | "·" => inline::escape(name),
        "mdash" | "ndash" => format!("&{name};"),
        "snd" | "spacedndash" => " &ndash; ".into(),
        "br" | "nbsp" => " ".into(),
        _ if name.starts_with('#') || listed(SILENT, name) => String::new(),
        _ => return None,
    })
}

/// What a template shows that only gives its arguments a look.
fn styled(name: &str, arguments: &Arguments) -> Option<String> {
    let positional = arguments.positional();
    Some(match name {
        "frac" | "sfrac" => match positional[..] {
            [whole, above, below] => format!("{whole} {above}/{below}"),
            [above, below] => format!(" {above}/{below}"),
            ref below => format!(" 1/{}", below.concat()),
        },
        "s" | "strike" | "strikethrough" | "struck" | "del" => {
            format!("<s>{}</s>", arguments.facts().join(" "))
        }
        _ if listed(WRAPPERS, name) => {
            positional.last().copied().or(arguments.named("text")).unwrap_or_default().to_owned()
        }
        _ => return None,
    })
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
