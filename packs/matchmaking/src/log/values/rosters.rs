//! Several players in one cell.

use foldhash::{HashMap, HashSet};

use crate::log::columns::finder::Columns;
use crate::log::columns::keys::key;
use crate::log::warning::Warning;

/// How the cells of some columns list their players.
#[derive(Clone, Copy, Default)]
pub(crate) struct Roster {
    separator: Option<&'static str>,
    /// As JSON, Python and SQL print lists.
    bracketed: bool,
    /// Whether the separator is one that names hold too, and no flag chose it.
    is_guess: bool,
}

impl Roster {
    pub(crate) fn for_columns(columns: &Columns<'_>, which: &[usize]) -> Self {
        let cells: Vec<&str> =
            which.iter().flat_map(|&column| columns.table.sample_values(column)).collect();
        let bracketed = share(&cells, |cell| unbracketed(cell).is_some()) > 0.5;
        if let Some(separator) = columns.options.roster_separator {
            let bracketed = bracketed && separator.is_some();
            return Self { separator, bracketed, is_guess: false };
        }
        if bracketed {
            return Self { separator: Some(","), bracketed, is_guess: false };
        }
        let is_group = which.iter().any(|&column| names_a_group(columns.name(column)));
        let separator = likely_separator(&cells, is_group);
        Self { separator, bracketed, is_guess: separator.is_some_and(|mark| mark != ";") }
    }

    pub(crate) fn warning(self) -> Option<Warning> {
        self.separator
            .filter(|_| self.is_guess)
            .map(|separator| Warning::RostersSplit { separator: separator.to_owned() })
    }

    pub(crate) fn is_list(self) -> bool {
        self.separator.is_some()
    }

    pub(crate) fn split(self, cell: &str) -> impl Iterator<Item = &str> {
        let mut rest = if self.bracketed { unbracketed(cell).unwrap_or(cell) } else { cell };
        std::iter::from_fn(move || {
            let Some(separator) = self.separator else {
                return Some(std::mem::take(&mut rest)).filter(|name| !name.is_empty());
            };
            while let Some(after) = rest.trim_start().strip_prefix(separator) {
                rest = after;
            }
            rest = rest.trim_start();
            let quote = rest.chars().next()?;
            let quoted = (self.bracketed && matches!(quote, '"' | '\''))
                .then(|| between_quotes(&rest[1..], quote))
                .flatten();
            let (name, after) = quoted.or_else(|| rest.split_once(separator)).unwrap_or((rest, ""));
            rest = after;
            Some(name.trim())
        })
    }
}

fn share(cells: &[&str], test: impl Fn(&str) -> bool) -> f64 {
    cells.iter().filter(|cell| test(cell)).count() as f64 / cells.len().max(1) as f64
}

fn names_a_group(column_name: &str) -> bool {
    let name = key(column_name);
    let words = ["team", "players", "roster", "lineup", "side"];
    name.ends_with('s') || words.iter().any(|word| name.contains(word))
}

fn likely_separator(cells: &[&str], is_group: bool) -> Option<&'static str> {
    let mut marks = vec![";", "|", ",", "/", "+", "&", " and ", " - ", " "];
    marks.retain(|&mark| separates(cells, mark, is_group) && !follows_clan_tags(cells, mark));
    let first = *marks.first()?;
    let share_with = |mark: &str| share(cells, |cell| cell.contains(mark));
    // One stray `;` in a name must not outvote the `|` or `,` in every other cell.
    if share_with(first) < 0.05 {
        let common = marks.into_iter().find(|&mark| mark != " " && share_with(mark) > 0.5);
        return common.or(Some(first));
    }
    Some(first)
}

/// In a column of single people, a mark is more likely part of a name: "Carlsen, Magnus" or "TSM | Leffen".
fn separates(cells: &[&str], mark: &str, is_group: bool) -> bool {
    let marked = share(cells, |cell| cell.contains(mark));
    match (mark, is_group) {
        (";" | "|", true) => marked > 0.0,
        (" ", _) => {
            let is_id = |piece: &str| piece.contains(|letter: char| letter.is_ascii_digit());
            let lists_ids = |cell: &str| cell.contains(' ') && cell.split_whitespace().all(is_id);
            is_group && share(cells, lists_ids) > 0.5
        }
        (" and " | " - ", _) => marked > 0.05 && partners_change_places(cells, mark),
        (_, true) => marked > 0.5 || (marked > 0.05 && pieces_recombine(cells, mark, 1)),
        (",", false) => {
            share(cells, |cell| cell.contains(',') && cell.matches(", ").count() != 1) > 0.5
                || (marked > 0.05 && partners_change_places(cells, mark))
        }
        (";", false) => marked > 0.2,
        // Doubles among singles: each partner also plays alone, or with someone else.
        ("/" | "&" | "+", false) if marked <= 0.9 => {
            marked > 0.05 && pieces_recombine(cells, mark, 2)
        }
        (_, false) => marked > 0.9,
    }
}

/// Whether in most cells `min_pieces` of the pieces between marks turn up in other cells, as teammates do and "Trinidad & Tobago" does not.
fn pieces_recombine(cells: &[&str], mark: &str, min_pieces: usize) -> bool {
    let distinct: HashSet<&str> = cells.iter().copied().collect();
    let mut uses: HashMap<&str, u32> = HashMap::default();
    for piece in distinct.iter().flat_map(|cell| cell.split(mark)) {
        *uses.entry(piece.trim()).or_default() += 1;
    }
    let marked = distinct.iter().filter(|cell| cell.contains(mark));
    let recombined = marked.clone().filter(|cell| {
        cell.split(mark).filter(|piece| uses[piece.trim()] > 1).count() >= min_pieces
    });
    2 * recombined.count() > marked.count()
}

/// Whether most of those who come first in one cell come second in another, as partners do and surnames do not.
fn partners_change_places(cells: &[&str], mark: &str) -> bool {
    let pairs = cells.iter().filter_map(|cell| cell.split_once(mark));
    let (firsts, seconds): (HashSet<&str>, HashSet<&str>) =
        pairs.map(|(first, second)| (first.trim(), second.trim())).unzip();
    let both = firsts.intersection(&seconds).count();
    both > 1 && 2 * both > firsts.len()
}

/// As in "TSM | Leffen": a few tags, each before many people, who keep their tag and never come first.
fn follows_clan_tags(cells: &[&str], mark: &str) -> bool {
    let pairs: HashSet<_> = cells
        .iter()
        .filter_map(|cell| cell.split_once(mark))
        .map(|(tag, name)| (tag.trim(), name.trim()))
        .collect();
    let (tags, names): (HashSet<&str>, HashSet<&str>) = pairs.iter().copied().unzip();
    2 * tags.len() <= names.len()
        && 5 * names.len() >= 4 * pairs.len()
        && names.iter().all(|name| !name.contains(mark) && !tags.contains(name))
}

fn unbracketed(cell: &str) -> Option<&str> {
    [('[', ']'), ('{', '}'), ('(', ')')]
        .into_iter()
        .find_map(|(open, close)| cell.strip_prefix(open)?.strip_suffix(close))
}

/// The text up to the closing quote, and what follows it.
fn between_quotes(text: &str, quote: char) -> Option<(&str, &str)> {
    let (end, _) = text.match_indices(quote).find(|&(end, _)| !text[..end].ends_with('\\'))?;
    Some((&text[..end], &text[end + 1..]))
}
