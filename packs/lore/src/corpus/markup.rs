//! Removes the rich-text codes that game engines put in their strings.

use std::sync::LazyLock;

use foldhash::HashSet;
use regex::{Captures, Regex};

use crate::text::STRUCK_OUT;

const STYLE_TAGS: &str = "a abbr align alpha b big blockquote center cite code color colour del \
    div em font hr i image img indent ins link mark material nobr noinclude onlyinclude poem quad \
    references s section size small space span sprite strike strong style sub sup tt u voffset \
    wait wbr";
pub(super) const STRIKE_TAGS: &str = "s del strike";
const BREAK_TAGS: &str = "br p li tr dd dt page";

pub(super) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is a valid constant")
}

/// Whether a word is in a list whose entries are parted by spaces.
pub(super) fn listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|entry| entry == word)
}

/// Battle for Wesnoth's help: `<ref>dst='target' text='shown'</ref>`.
static ATTRIBUTE_BODY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"<\w+>((?:\s*\w+=(?:'(?:\\.|[^'\\])*'|"[^"]*"|[^\s<]+))+)\s*</\w+>"#)
});
static TEXT_ATTRIBUTE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"\btext=(?:'((?:\\.|[^'\\])*)'|"([^"]*)"|(\S+))"#));
static TAG: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"<(/?)([A-Za-z][A-Za-z0-9_:-]*)((?:[\s=/.][^<>]{0,400})?)>"));
static CODE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x)
        \[/?(?i:b|i|u|s|colou?r|bgcolor|size|font|font_size|url|center|right|wave|shake|rainbow)(?:=[^\]]*|\ \w+=[^\]]*)?\] # BBCode
        | \{/?(?:b|i|u|s|w|p|nw|fast|color|size|font|cps)(?:=[^}]*)?\}  # Ren'Py
        | \{\\[^}]*\}                                                   # SubStation
        | \\[Cc]\[\d+\]                                                 # RPG Maker
        | \|c[0-9A-Fa-f]{8} | \|r\b                                     # Warcraft
        | §[0-9a-fk-orA-Z!]                                             # Minecraft, Paradox
        | </> | <\#[0-9A-Fa-f]{3,8}>                                    # Unreal, TextMesh Pro
        ",
    )
});

/// A game's string as the player reads it. A slot such as `<given_name>` becomes `[given name]`.
pub(super) fn strip(text: &str) -> String {
    if !text.contains(['<', '[', '{', '\\', '|', '§', '&']) {
        return text.trim().to_owned();
    }
    let text = ATTRIBUTE_BODY.replace_all(text, |body: &Captures| {
        let shown = TEXT_ATTRIBUTE.captures(&body[1]);
        let shown = shown.and_then(|shown| shown.iter().skip(1).flatten().next());
        shown.map_or_else(String::new, |shown| shown.as_str().to_owned())
    });
    let text = strip_tags(&text);
    let text = CODE.replace_all(&text, "");
    let text = text.replace("\\n", "\n").replace("\\'", "'").replace("\\\"", "\"");
    html_escape::decode_html_entities(&text).trim().to_owned()
}

/// Spells out the styles that change what a text says: powers, and lines through words.
pub(super) fn spell_out_styles(text: &str) -> String {
    static POWER: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)(\d)(<sup>[-−]?\d+</sup>)"));
    static STRUCK: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?is)(<(?:span|p|div|li|td)\s[^<>]*line-through[^<>]*>)(.*?)(</(?:span|p|div|li|td)>)",
        )
    });
    STRUCK.replace_all(&POWER.replace_all(text, "$1^$2"), "$1<s>$2</s>$3").into_owned()
}

pub(super) fn strip_tags(text: &str) -> String {
    let text = &spell_out_styles(text);
    let closed = TAG.captures_iter(text).filter(|tag| !tag[1].is_empty());
    let closed: HashSet<String> = closed.map(|tag| tag[2].to_lowercase()).collect();
    let stripped = TAG.replace_all(text, |tag: &Captures| {
        let name = tag[2].to_lowercase();
        let rest = &tag[3];
        let is_bare = rest.trim().is_empty();
        if listed(BREAK_TAGS, &name) {
            "\n".to_owned()
        } else if listed(STRIKE_TAGS, &name) && closed.contains(&name) {
            if tag[1].is_empty() { STRUCK_OUT } else { "]" }.to_owned()
        } else if name == "td" || name == "th" {
            " ".to_owned()
        } else if closed.contains(&name)
            || rest.contains('=')
            || rest.ends_with('/')
            || name.starts_with("color_")
            || (is_bare && listed(STYLE_TAGS, &name))
        {
            String::new()
        } else if rest.split_whitespace().count() <= 1 {
            format!("[{}{rest}]", tag[2].replace('_', " "))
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
