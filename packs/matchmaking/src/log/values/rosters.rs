//! Several players in one cell.

use foldhash::{HashMap, HashSet};

use crate::log::columns::finder::Columns;
use crate::log::columns::keys::key;
use crate::log::warning::Warning;

/// How the cells of some columns list their players.
#[derive(Clone, Copy, Default)]
pub(crate) struct Roster {
    separator: Option<char>,
    /// As JSON, Python and SQL print lists.
    bracketed: bool,
    /// Whether the separator is one that names hold too, and no flag chose it.
    is_guess: bool,
}

impl Roster {
    pub(crate) fn for_columns(columns: &Columns<'_>, which: &[usize]) -> Self {
        let cells: Vec<&str> =
            which.iter().flat_map(|&column| columns.table.sample_values(column)).collect();
        let share = |test: &dyn Fn(&str) -> bool| {
            cells.iter().filter(|cell| test(cell)).count() as f64 / cells.len().max(1) as f64
        };
        let bracketed = share(&|cell| unbracketed(cell).is_some()) > 0.5;
        if let Some(separator) = columns.options.roster_separator {
            return Self {
                separator,
                bracketed: bracketed && separator.is_some(),
                is_guess: false,
            };
        }
        let is_group = which.iter().any(|&column| {
            let name = key(columns.name(column));
            name.ends_with('s')
                || ["team", "players", "roster", "lineup", "side"]
                    .iter()
                    .any(|word| name.contains(word))
        });
        // In a column of single people, a mark is more likely part of a name: "Carlsen, Magnus" or "TSM | Leffen".
        let separates = |&mark: &char| match (mark, is_group) {
            (';' | '|', true) => share(&|cell| cell.contains(mark)) > 0.0,
            (' ', _) => {
                let is_id = |piece: &str| piece.contains(|letter: char| letter.is_ascii_digit());
                is_group
                    && share(&|cell| cell.contains(' ') && cell.split_whitespace().all(is_id)) > 0.5
            }
            (_, true) => {
                let share = share(&|cell| cell.contains(mark));
                share > 0.5 || (share > 0.05 && pieces_recombine(&cells, mark))
            }
            (',', false) => {
                share(&|cell| cell.contains(',') && cell.matches(", ").count() != 1) > 0.5
            }
            (';', false) => share(&|cell| cell.contains(mark)) > 0.2,
            (_, false) => share(&|cell| cell.contains(mark)) > 0.9,
        };
        let separator = if bracketed {
            Some(',')
        } else {
            // One stray `;` in a name must not outvote the `|` or `,` in every other cell.
            let marks = [';', '|', ',', '/', '+', '&', ' ']
                .into_iter()
                .filter(separates)
                .filter(|&mark| !follows_clan_tags(&cells, mark));
            let is_common = |&mark: &char| mark != ' ' && share(&|cell| cell.contains(mark)) > 0.5;
            let first = marks.clone().next();
            let is_stray = |&mark: &char| share(&|cell| cell.contains(mark)) < 0.05;
            first.filter(is_stray).and_then(|_| marks.clone().find(is_common)).or(first)
        };
        let is_guess = !bracketed && separator.is_some_and(|mark| mark != ';');
        Self { separator, bracketed, is_guess }
    }

    pub(crate) fn warning(self) -> Option<Warning> {
        self.separator
            .filter(|_| self.is_guess)
            .map(|separator| Warning::RostersSplit { separator })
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
            rest = rest
                .trim_start_matches(|letter: char| letter == separator || letter.is_whitespace());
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

/// Whether the pieces between marks turn up in other cells, as teammates do and "Trinidad & Tobago" does not.
fn pieces_recombine(cells: &[&str], mark: char) -> bool {
    let distinct: HashSet<&str> = cells.iter().copied().collect();
    let mut uses: HashMap<&str, u32> = HashMap::default();
    for piece in distinct.iter().flat_map(|cell| cell.split(mark)) {
        *uses.entry(piece.trim()).or_default() += 1;
    }
    let marked = distinct.iter().filter(|cell| cell.contains(mark));
    let recombined =
        marked.clone().filter(|cell| cell.split(mark).any(|piece| uses[piece.trim()] > 1));
    2 * recombined.count() > marked.count()
}

/// As in "TSM | Leffen": a few tags, each before many people, who keep their tag and never come first.
fn follows_clan_tags(cells: &[&str], mark: char) -> bool {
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
