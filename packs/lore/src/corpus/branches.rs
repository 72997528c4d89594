//! Text that differs with the state of the game, such as `The king is {alive|dead}.`
//!
//! A reader writes its own syntax with the three marks below. Each wording is then a text of its
//! own, so that no quote joins words that a player never sees together.

use super::error::MAX_NESTING;

// Unicode keeps these characters for a program's own use.
/// Opens a group of alternatives. A group of one may also be left out.
pub(super) const OPEN: char = '\u{fdd2}';
/// Parts two alternatives.
pub(super) const OR: char = '\u{fdd3}';
/// Closes a group.
pub(super) const CLOSE: char = '\u{fdd4}';
pub(super) const MARKS: [char; 3] = [OPEN, OR, CLOSE];

/// Each wording repeats its line, so their number must be bounded.
const MAX_WORDINGS: usize = 64;

/// One way in which a line may read.
pub(super) struct Wording {
    pub(super) text: String,
    pub(super) is_conditional: bool,
}

/// Reads lines in order, and remembers the groups that earlier lines left open.
#[derive(Default)]
pub(super) struct Branches {
    depth: usize,
}

struct Group {
    /// The wordings of the alternatives before the current one.
    earlier: Vec<String>,
    current: Vec<String>,
}

impl Group {
    fn new() -> Self {
        Self { earlier: Vec::new(), current: vec![String::new()] }
    }

    fn next_alternative(&mut self) {
        self.earlier.append(&mut self.current);
        self.current.push(String::new());
    }

    fn into_wordings(mut self) -> Vec<String> {
        let is_optional = self.earlier.is_empty();
        self.earlier.append(&mut self.current);
        if is_optional {
            self.earlier.push(String::new());
        }
        self.earlier.truncate(MAX_WORDINGS);
        self.earlier
    }

    /// The n-th wording takes the n-th alternative of every group, so that each is shown once.
    fn append(&mut self, endings: &[String]) {
        if let Some(last) = self.current.last().filter(|_| endings.len() > self.current.len()) {
            self.current.resize(endings.len(), last.clone());
        }
        for (index, wording) in self.current.iter_mut().enumerate() {
            wording.push_str(&endings[index.min(endings.len() - 1)]);
        }
    }
}

impl Branches {
    pub(super) fn wordings(&mut self, line: &str) -> Vec<Wording> {
        let mut found = Vec::new();
        let mut group = Group::new();
        let mut outer: Vec<Group> = Vec::new();
        for piece in line.split_inclusive(MARKS) {
            group.append(&[piece.trim_end_matches(MARKS).to_owned()]);
            match piece.chars().next_back() {
                Some(OPEN) if outer.len() < MAX_NESTING => {
                    outer.push(std::mem::replace(&mut group, Group::new()));
                }
                Some(OR) if !outer.is_empty() => group.next_alternative(),
                Some(mark @ (OR | CLOSE)) => match outer.pop() {
                    Some(parent) => {
                        let wordings = std::mem::replace(&mut group, parent).into_wordings();
                        group.append(&wordings);
                    }
                    // The mark belongs to a group of an earlier line.
                    None => {
                        self.take(std::mem::replace(&mut group, Group::new()), &mut found);
                        self.depth = self.depth.saturating_sub(usize::from(mark == CLOSE));
                    }
                },
                _ => {}
            }
        }
        for unclosed in outer {
            self.take(unclosed, &mut found);
            self.depth += 1;
        }
        self.take(group, &mut found);
        found
    }

    fn take(&self, group: Group, found: &mut Vec<Wording>) {
        let mut texts = group.earlier;
        texts.extend(group.current);
        let is_conditional = self.depth > 0 || texts.len() > 1;
        texts.dedup();
        for text in texts.into_iter().filter(|text| !text.trim().is_empty()) {
            found.push(Wording { text, is_conditional });
        }
    }
}
