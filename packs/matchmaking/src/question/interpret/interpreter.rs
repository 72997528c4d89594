//! What the rules share: the terms, the plan so far, and simple questions about the terms.

use crate::question::contents::Contents;
use crate::question::gap::Gap;
use crate::question::plan::{Metric, Plan};
use crate::question::terms::{Meaning, Term};
use crate::question::vocabulary::{Cue, Hint, PATCH, Vocabulary};

pub(super) struct Interpreter<'a> {
    pub terms: Vec<Term<'a>>,
    pub vocabulary: &'a Vocabulary,
    pub contents: &'a Contents<'a>,
    pub plan: Plan,
    pub gaps: Vec<Gap>,
}

impl Interpreter<'_> {
    pub(super) fn has(&self, cue: Cue) -> bool {
        self.terms.iter().any(|term| term.meaning == Meaning::Cue(cue))
    }

    pub(super) fn has_hint(&self, hint: Hint) -> bool {
        self.terms.iter().any(|term| self.vocabulary.hints(hint, term.typed))
    }

    /// Whether it asks which group stands out. In mid-sentence, "who" and "when" ask nothing.
    pub(super) fn asks_which(&self) -> bool {
        let mut outer = self.terms.iter().take(2).chain(self.terms.last());
        outer.any(|term| self.vocabulary.hints(Hint::Choosing, term.typed))
    }

    pub(super) fn names_field(&self, name: &str) -> bool {
        self.terms
            .iter()
            .any(|term| matches!(&term.meaning, Meaning::Field(field) if field == name))
    }

    pub(super) fn has_date(&self) -> bool {
        self.terms.iter().any(|term| matches!(term.meaning, Meaning::Date(_)))
    }

    /// Whether it speaks of a patch or a change that the studio made.
    pub(super) fn names_event(&self) -> bool {
        self.has(Cue::Event) || (self.names_field(PATCH) && !self.plan.uses(PATCH))
    }

    pub(super) fn speaks_of_change(&self) -> bool {
        let cues = [Cue::Change, Cue::Changed, Cue::Compare];
        self.has_hint(Hint::Comparative) || cues.into_iter().any(|cue| self.has(cue))
    }

    pub(super) fn is_past_change(&self) -> bool {
        self.has(Cue::Changed) || (self.has(Cue::Past) && self.has(Cue::Change))
    }

    /// Whether it asks what happened at a date, as against what things were like then.
    pub(super) fn dates_a_change(&self) -> bool {
        self.has_date() && (self.names_event() || self.is_past_change())
    }

    /// The nearest cue before a term that says how to take it.
    pub(super) fn lead(&self, index: usize) -> Option<Cue> {
        for term in self.terms[..index].iter().rev() {
            match term.meaning {
                Meaning::Cue(Cue::Ordinary | Cue::Event) | Meaning::Field(_) => {}
                Meaning::Cue(cue) => return Some(cue),
                _ => return None,
            }
        }
        None
    }

    /// "Compare Elo with Glicko" sets rating systems side by side, not matches.
    pub(super) fn is_about_ratings(&self) -> bool {
        self.plan.metrics == [Metric::Rating] && !self.names_event()
    }
}
