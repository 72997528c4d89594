//! Tells code and markup from prose, in text whose format is not known.

use std::sync::LazyLock;

use regex::Regex;

use super::markup::pattern;

/// A file is code when one line in this many is.
const LINES_PER_CODE_LINE: usize = 5;

/// A comment, in any of the usual spellings. A heading starts with `#` too, so after one only
/// a whole sentence counts, or four words of which the last is not capitalised.
static COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?mx)
        (?:^|\s)// | /\*[^*]|\*/ | <!-- | --\[\[ | <<[a-z]+[\ >]
        | ^\s*(?:;|%\ |REM\ |\*comment\b|TODO\b|FIXME\b) | \[\[[^\]|]+\ [^\]|]+[.!?]\]\]
        | (?:^\s*|[.!?\x22;)]\s+)\#+\ ?\p{L}.*[.!?]\s*$ | (?:^\s*|[\x22,;)}]\s+)--\ ?\p{Lu}.*\ .*\ .*\ .*[.!?]\s*$
        | (?:^\s*\#\ ?|[.!?\x22;)]\s+\#+\ ?|^\s*--\ )\p{L}\S*(?:\ \S+){2,}\ \p{Ll}+\s*$
        ",
    )
});
/// A note that the game's makers left for one another, in the middle of any format's text.
static MAKERS_NOTE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?mx)
        (?:^|[\[(\s])(?:TODO|FIXME)\b\s*[:(-]
        | (?:^|[\[(]|[.!?]\s)\s*(?i:
            (?:dev|developer|design|designer|writer|translator|translation|loc)(?:['’]s|s['’]?)?\ (?:note|comment)s?
            | note\ (?:to|for)\ (?:the\ )?(?:translator|writer|loc|vo|voice\ actor|dev)s?
        )\s*[:–—-]
        ",
    )
});
static STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?x)
        [{}][,;]?$ | [)"\]];$ | ^[\w.\[\]"$-]+(?:\ [\w.]+)?\s*[:+-]?=\s*[^\s=]
        | ^[\w.:]+\(.*\)[,;:]?$ | ^[*@~$\\\#][a-z_]+\b[^*]*$ | ^[~$]\ \w | ^</?[A-Za-z][^<>]*>$
        | ^\[/[a-z_]+\] | ^\[[a-z_]+\ \w+= | ^(?:->|=>|::)\s*\w | ^[a-z_]+(?:\ [\w.]+)*\ ["`]
        | ^"[\w.$-]+"\s*[:=\t]
        "#,
    )
});

/// Whether a text holds what looks like a comment or a command.
pub(super) fn has_comment(text: &str) -> bool {
    COMMENT.is_match(text)
}

/// Whether a text holds a note such as `[Writer's note: ...]`.
pub(super) fn has_makers_note(text: &str) -> bool {
    MAKERS_NOTE.is_match(text)
}

/// Whether any line has a mark that prose lacks. An unknown extension needs no more to be taken for a markup.
pub(super) fn has_markup(text: &str) -> bool {
    let is_marked = |line: &str| {
        line.starts_with(['#', '=', '@', '%', '\\', '<', '~', '$'])
            || line.starts_with(".. ")
            || line.contains("[[")
    };
    text.lines()
        .map(str::trim)
        .any(|line| is_marked(line) || STATEMENT.is_match(line) || has_comment(line))
}

/// Whether a file as a whole looks like code or markup.
pub(super) fn is_code(text: &str) -> bool {
    let mut lines = 0;
    let mut code_lines = 0;
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        lines += 1;
        code_lines += usize::from(STATEMENT.is_match(line) || has_comment(line));
    }
    code_lines > 1 && code_lines * LINES_PER_CODE_LINE >= lines
}

/// Follows block comments, which may hold whole paragraphs with no sign of their own.
#[derive(Default)]
pub(super) struct BlockComments {
    awaited: Option<&'static str>,
}

impl BlockComments {
    const PAIRS: [(&'static str, &'static str); 4] =
        [("/*", "*/"), ("<!--", "-->"), ("--[[", "]]"), ("\"\"\"", "\"\"\"")];

    /// Whether the next line starts or ends inside one.
    pub(super) fn covers(&mut self, line: &str) -> bool {
        if let Some(end) = self.awaited {
            self.awaited = Some(end).filter(|end| !line.contains(end));
            return true;
        }
        let is_left_open = |(start, end): &(&str, &str)| {
            line.split_once(start).is_some_and(|(_, rest)| !rest.contains(end))
        };
        self.awaited = Self::PAIRS.into_iter().find(is_left_open).map(|(_, end)| end);
        self.awaited.is_some()
    }
}
