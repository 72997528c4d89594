//! Takes the code out of a Twine passage. Every line keeps its number.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::corpus::branches::{CLOSE, OPEN, OR};
use crate::corpus::markup::{blank_out, line_breaks, listed, pattern};
use crate::text::SLOT;

/// The language of a story's code.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum StoryFormat {
    /// SugarCube's `<<macros>>` and Snowman's `<% code %>`.
    Angled,
    Harlowe,
    Chapbook,
    /// A story in several files names its format in only one.
    Unstated,
}

/// Macros whose text the player clicks.
const LINKS: &str = "link button click choice linkreplace linkappend linkprepend linkgoto \
    linkreveal linkrepeat linkrevealgoto";
const CONDITIONS: &str = "if unless switch";
const ALTERNATIVES: &str = "else elseif case default";
const PRINTS: &str = "print = - either nth cond";

static UNSHOWN: LazyLock<Regex> = LazyLock::new(|| {
    let macros = ["script", "silently", "silent", "widget"]
        .map(|name| format!(r"<<{name}\b.*?(?:<<(?:/|end){name}>>|\z)"));
    let elements = ["script", "style"].map(|name| format!(r"<{name}\b.*?(?:</{name}>|\z)"));
    pattern(&format!(
        r"(?s)/\*.*?(?:\*/|\z)|/%.*?%/|<!--.*?(?:-->|\z)|{}|{}|<%[^=-].*?%>|\[[<>]?img\[.*?\]\]",
        macros.join("|"),
        elements.join("|")
    ))
});
static ANGLED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?s)<<(/?[\w-]+|=)((?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|.)*?)>>|<%([=-])(.*?)%>"#,
    )
});
static FIRST_LABEL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"\A\s*(?:"([^"\n]*)"|'([^'\n]*)'|\[\[([^\]\n]*)\])"#));
/// A macro, a variable or a name before a hook, a link, or one bracket.
static HARLOWE_TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\(([\w-]+):|(?:\|\w+[>)]|\$\w+)\[|\[\[[^\[\]]*\]\]|\](?:[<(]\w+\|)?|[\[{}]")
});
static HARLOWE_ARGUMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?s)"(?:\\.|[^"\\])*"|\B'(?:\\.|[^'\\])*'|[()]"#));
static MODIFIER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\[([^\[\]]+)\]\s*$"));
static INSERT: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{[^{}]*\}"));

pub(super) fn resolve(body: &str, format: StoryFormat) -> String {
    let body = blank_out(&UNSHOWN, body);
    let has_variables = body.lines().any(|line| line == "--");
    match format {
        StoryFormat::Angled => angled(&body),
        StoryFormat::Harlowe => harlowe(&body),
        StoryFormat::Chapbook => chapbook(&body),
        StoryFormat::Unstated if body.contains("<<") || body.contains("<%") => angled(&body),
        StoryFormat::Unstated if has_variables || body.lines().any(is_note) => chapbook(&body),
        StoryFormat::Unstated => harlowe(&body),
    }
}

fn angled(body: &str) -> String {
    let resolved = ANGLED.replace_all(body, |found: &Captures| {
        let [name, arguments] = found.extract().1;
        let closed = name.strip_prefix('/').or(name.strip_prefix("end"));
        let shown = match closed {
            Some(name) if listed(CONDITIONS, name) => CLOSE.into(),
            _ if listed(CONDITIONS, name) => OPEN.into(),
            _ if listed(ALTERNATIVES, name) => OR.into(),
            _ => output(name, arguments),
        };
        shown + &line_breaks(arguments)
    });
    resolved.into_owned()
}

/// What a macro shows by itself.
fn output(name: &str, arguments: &str) -> String {
    match FIRST_LABEL.captures(arguments) {
        Some(label) if listed(LINKS, name) => format!("[[{}]]", label.extract::<1>().1[0]),
        _ if listed(PRINTS, name) => SLOT.to_owned(),
        _ => String::new(),
    }
}

fn harlowe(body: &str) -> String {
    let mut shown = String::new();
    // For each open bracket, what its partner shows.
    let mut closings: Vec<String> = Vec::new();
    // The names of the macros that stand right before this point.
    let mut attached: Vec<String> = Vec::new();
    let mut rest = body;
    while let Some(token) = HARLOWE_TOKEN.captures(rest) {
        let found = token.get_match();
        let before = &rest[..found.start()];
        rest = &rest[found.end()..];
        if !matches!(before.trim(), "" | "+") {
            attached.clear();
        }
        if attached.is_empty() || before.trim() != "+" {
            shown.push_str(before);
        }
        if let Some(name) = token.get(1) {
            let name = name.as_str().to_lowercase().replace(['-', '_'], "");
            let arguments;
            (arguments, rest) = rest.split_at(arguments_length(rest));
            shown += &(output(&name, arguments) + &line_breaks(arguments));
            attached.push(name);
            continue;
        }
        match found.as_str() {
            "{" | "}" => {}
            "[" if attached.is_empty() => {
                shown.push('[');
                closings.push("]".into());
            }
            opening if opening.ends_with('[') => closings.push(open_hook(&attached, &mut shown)),
            closing if closing.starts_with(']') => shown += &closings.pop().unwrap_or_default(),
            link => shown.push_str(link),
        }
        attached.clear();
    }
    shown + rest
}

/// Marks the start of a hook, and returns the mark for its end.
fn open_hook(macros: &[String], shown: &mut String) -> String {
    let has = |names| macros.iter().any(|name| listed(names, name));
    let end = shown.trim_end().len();
    if has(ALTERNATIVES) && shown[..end].ends_with(CLOSE) {
        shown.replace_range(end - CLOSE.len_utf8()..end, OR.encode_utf8(&mut [0; 4]));
    } else if has(CONDITIONS) || has(ALTERNATIVES) || has(LINKS) || has("hidden") {
        shown.push(OPEN);
    } else {
        return String::new();
    }
    CLOSE.into()
}

/// The length of a macro's arguments, with the parenthesis that closes them.
fn arguments_length(rest: &str) -> usize {
    let mut depth = 1;
    for token in HARLOWE_ARGUMENT.find_iter(rest) {
        match token.as_str() {
            "(" => depth += 1,
            ")" if depth == 1 => return token.end(),
            ")" => depth -= 1,
            _ => {}
        }
    }
    rest.len()
}

/// A modifier such as `[if key]` or `[note]` governs the text up to the next one.
fn chapbook(body: &str) -> String {
    let variables = body.lines().position(|line| line == "--").map_or(0, |last| last + 1);
    let mut shown = "\n".repeat(variables);
    let mut is_hidden = false;
    let mut is_conditional = false;
    for line in body.lines().skip(variables) {
        if let Some(modifier) = MODIFIER.captures(line) {
            if is_conditional {
                shown.push(CLOSE);
            }
            is_hidden = is_note(line);
            is_conditional =
                modifier[1].split([' ', ';']).any(|word| listed("if unless else", word));
            if is_conditional {
                shown.push(OPEN);
            }
        } else if !is_hidden {
            shown.push_str(&INSERT.replace_all(line, SLOT));
        }
        shown.push('\n');
    }
    shown
}

/// Whether a line opens one of Chapbook's notes, or its code.
fn is_note(line: &str) -> bool {
    let Some(modifier) = MODIFIER.captures(line) else { return false };
    let first_word = modifier[1].split(' ').next().unwrap_or_default().to_lowercase();
    listed("note n.b. todo fixme javascript css", &first_word)
}
