//! Removes the rich-text codes that game engines put in their strings.

use std::sync::LazyLock;

use foldhash::HashSet;
use regex::{Captures, Regex};

use super::{placeholders, struck};
use crate::text::SLOT;

const STYLE_TAGS: &str = "a abbr align alpha b big blockquote center cite code color colour cspace \
    del div em font font-weight gradient hr i image img indent ins line-height link margin mark \
    material mspace nobr noinclude onlyinclude poem pos quad references rotate s section size \
    small space span sprite strike strong style sub sup tt u voffset wait wbr width";
pub(super) const STRIKE_TAGS: &str = "s del strike strikethrough";
const BREAK_TAGS: &str = "br p li tr dd dt page";

pub(super) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is a valid constant")
}

/// Whether a word is in a list whose entries are parted by spaces.
pub(super) fn listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|entry| entry == word)
}

/// Patterns, each with what replaces it, applied in order.
pub(super) struct Rewrites(Vec<(Regex, &'static str)>);

impl Rewrites {
    pub(super) fn new(rules: &[(&str, &'static str)]) -> Self {
        Self(rules.iter().map(|&(source, shown)| (pattern(source), shown)).collect())
    }

    pub(super) fn apply(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for (pattern, shown) in &self.0 {
            if let std::borrow::Cow::Owned(changed) = pattern.replace_all(&text, *shown) {
                text = changed;
            }
        }
        text
    }
}

/// Removes what a pattern matches, but for its line breaks, so that line numbers still hold.
pub(super) fn blank_out(unwanted: &Regex, text: &str) -> String {
    unwanted.replace_all(text, |found: &Captures| line_breaks(&found[0])).into_owned()
}

pub(super) fn line_breaks(text: &str) -> String {
    text.matches('\n').collect()
}

/// Battle for Wesnoth's help: `<ref>dst='target' text='shown'</ref>`.
static ATTRIBUTE_BODY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"<\w+>((?:\s*\w+=(?:'(?:\\.|[^'\\])*'|"[^"]*"|[^\s<]+))+)\s*</\w+>"#)
});
static TEXT_ATTRIBUTE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"\btext=(?:'((?:\\.|[^'\\])*)'|"([^"]*)"|(\S+))"#));
static TAG: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"<(/?)([A-Za-z][A-Za-z0-9_:-]*)((?:[\s=/.][^<>]{0,400})?)>"));
/// BBCode and its relatives.
static SQUARE_TAG: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\[(/?)([A-Za-z]\w*)((?:=|\ \w+=)[^\[\]]*|\ ?/)?\]"));
static CODES: LazyLock<Rewrites> = LazyLock::new(|| {
    Rewrites::new(&[
        (r"(?s)<!--.*?(?:-->|\z)", ""),
        // Unreal's data tables wrap each text in its namespace and key.
        (r#"(?s)\A(?:NSLOCTEXT|LOCTEXT|INVTEXT)\((?:"[^"]*",\s*){0,2}"(.*)"\)\z"#, "$1"),
        // Lines through words: Markdown, BBCode, Ren'Py, Minecraft, Patchouli and Unreal.
        (r"\B~~(\w[^~]*)~~", struck::FIRST_GROUP),
        (r"(?is)\[(?:s|strike)\](.*?)(?:\[/(?:s|strike)?\]|\z)", struck::FIRST_GROUP),
        (r"(?s)\{s\}(.*?)(?:\{/s\}|\z)", struck::FIRST_GROUP),
        (r"(?s)§m(.*?)(?:§[0-9a-fr]|\z)", struck::FIRST_GROUP),
        (r"(?s)\$\((?:m|strike)\)(.*?)(?:\$\(\)|/\$|\z)", struck::FIRST_GROUP),
        (r"(?i)<[\w.]*(?:strike|struck)\w*>([^<]*)</>", struck::FIRST_GROUP),
        // Unreal closes every style with the same tag.
        (r"<[A-Za-z][^<>/]*>([^<]*)</>", "$1"),
        // Breaks: Bethesda, Patchouli, Ren'Py and Stardew Valley.
        (r"(?i)\[(?:pagebreak|br)\]|\$\((?:br2?|2br|li\d?|p)\)|\{p(?:=[^}]*)?\}|#\$[be]#", "\n"),
        (
            r"(?x)
            \[/?(?i:b|i|u|center|right|wave|shake|rainbow)\] | \[/\] | \[img[^\]]*\][^\[]*\[/img\]  # BBCode
            | \{(?:/\w+|b|i|u|w|nw|fast|done|clear|plain|\w+=[^{}]*|\#\w[^{}]*)\} # Ren'Py
            | \{\\[^}]*\}                                                   # SubStation
            | \\(?:[CcIi]|FS|P[XY])\[\d+\] | \\[.|!^]                       # RPG Maker
            | \|c[0-9A-Fa-f]{8} | \|r\b                                     # Warcraft
            | §[0-9a-fk-orA-Z!]                                             # Minecraft, Paradox
            | \$\([^()]*\) | /\$\B                                          # Patchouli
            | </> | <\#[0-9A-Fa-f]{3,8}>                                    # Unreal, TextMesh Pro
            ",
            "",
        ),
    ])
});

/// A game's string as the player reads it. What the game fills in becomes [`SLOT`].
pub(super) fn strip(text: &str) -> String {
    if !text.contains(['<', '[', '{', '\\', '|', '§', '&', '$', '%', '_', '~', '(']) {
        return text.trim().to_owned();
    }
    let text = ATTRIBUTE_BODY.replace_all(text, |body: &Captures| {
        let shown = TEXT_ATTRIBUTE.captures(&body[1]);
        let shown = shown.and_then(|shown| shown.iter().skip(1).flatten().next());
        shown.map_or_else(String::new, |shown| shown.as_str().to_owned())
    });
    let text = CODES.apply(&text);
    let text = strip_square_tags(&strip_tags(&text));
    let text = unescape(&placeholders::replace(&text));
    html_escape::decode_html_entities(&text).trim().to_owned()
}

/// Resolves the backslash escapes that most string formats share.
pub(super) fn unescape(text: &str) -> String {
    static ESCAPE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(?:\\[uU][[:xdigit:]]{4})+|\\r\\n|\\[n'"]"#));
    let resolved = ESCAPE.replace_all(text, |found: &Captures| match &found[0] {
        "\\n" | "\\r\\n" => "\n".to_owned(),
        "\\'" | "\\\"" => found[0][1..].to_owned(),
        codes => {
            let digits = codes.split('\\').filter_map(|code| code.get(1..));
            let units = digits.filter_map(|digits| u16::from_str_radix(digits, 16).ok());
            String::from_utf16_lossy(&units.collect::<Vec<_>>())
        }
    });
    resolved.into_owned()
}

/// A word in square brackets is a tag when it is closed or has a value. `[sighs]` is neither.
fn strip_square_tags(text: &str) -> String {
    let closed = closed_tags(&SQUARE_TAG, text);
    let stripped = SQUARE_TAG.replace_all(text, |tag: &Captures| {
        let is_tag = tag.get(3).is_some() || closed.contains(&tag[2].to_lowercase());
        if is_tag { String::new() } else { tag[0].to_owned() }
    });
    stripped.into_owned()
}

fn closed_tags(tags: &Regex, text: &str) -> HashSet<String> {
    let closing = tags.captures_iter(text).filter(|tag| !tag[1].is_empty());
    closing.map(|tag| tag[2].to_lowercase()).collect()
}

/// Spells out the styles that change what a text says: powers, and lines through words.
pub(super) fn spell_out_styles(text: &str) -> String {
    static STYLES: LazyLock<Rewrites> = LazyLock::new(|| {
        Rewrites::new(&[
            (r"(?i)(\d)(<sup>[-−]?\d+</sup>)", "$1^$2"),
            (
                r"(?is)(<(?:span|p|div|li|td)\s[^<>]*line-through[^<>]*>)(.*?)(</(?:span|p|div|li|td)>)",
                "$1<s>$2</s>$3",
            ),
        ])
    });
    STYLES.apply(text)
}

pub(super) fn strip_tags(text: &str) -> String {
    if !text.contains('<') {
        return text.to_owned();
    }
    let text = &spell_out_styles(text);
    let closed = closed_tags(&TAG, text);
    let stripped = TAG.replace_all(text, |tag: &Captures| {
        let name = tag[2].to_lowercase();
        let rest = &tag[3];
        let is_style = listed(STYLE_TAGS, &name) || name.starts_with("color_");
        // As in `<pause=0.5>`, where `<Alias=Player>` stands for a name.
        let sets_number = rest.starts_with('=') && !rest[1..].starts_with(char::is_alphabetic);
        let has_attributes = rest.starts_with(char::is_whitespace) && rest.contains('=');
        let is_one_word = !rest.trim_end().starts_with(char::is_whitespace);
        if listed(BREAK_TAGS, &name) {
            "\n".to_owned()
        } else if listed(STRIKE_TAGS, &name) {
            if tag[1].is_empty() { struck::OPEN } else { struck::CLOSE }.to_owned()
        } else if name == "td" || name == "th" {
            " ".to_owned()
        } else if closed.contains(&name)
            || has_attributes
            || sets_number
            || rest.ends_with('/')
            || (is_style && is_one_word)
        {
            String::new()
        } else if is_one_word {
            SLOT.to_owned()
        } else if rest.split_whitespace().count() == 1 {
            // A writer's aside, as in `<torn off>`.
            format!("[{}{rest}]", &tag[2])
        } else {
            // Prose, as in `a <b and c> d`.
            tag[0].to_owned()
        }
    });
    stripped.into_owned()
}

/// One space between words and no empty lines, as a browser would show it.
pub(super) fn tidy(text: &str) -> String {
    let lines = text.lines().map(one_line).filter(|line| !line.is_empty());
    lines.collect::<Vec<_>>().join("\n")
}

pub(super) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
