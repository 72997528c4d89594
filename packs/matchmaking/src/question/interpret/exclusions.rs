//! What a question leaves out. Read as a choice, that would give the opposite of what was asked.

use super::interpreter::Interpreter;
use crate::question::gap::Gap;
use crate::question::period::Period;
use crate::question::plan::Filter;
use crate::question::terms::Meaning;
use crate::question::vocabulary::{Cue, Hint};

impl Interpreter<'_> {
    /// Each term that is left out becomes an ordinary word, so that no later rule chooses it.
    pub(super) fn read_exclusions(&mut self) {
        for index in 0..self.terms.len() {
            if !self.is_left_out(index) {
                continue;
            }
            let is_possible = match self.terms[index].meaning.clone() {
                Meaning::Value { field, .. } => self.leave_out_values(&field, index),
                Meaning::Date(period) => self.leave_out_days(period),
                Meaning::Player(_) => false,
                _ => continue,
            };
            if !is_possible {
                self.gaps.push(Gap::CannotLeaveOut { words: self.terms[index].typed.to_owned() });
            }
            self.pass_over_up_to(index);
        }
    }

    fn is_left_out(&self, index: usize) -> bool {
        let previous = self.terms[..index].last();
        self.lead(index) == Some(Cue::Except)
            || previous.is_some_and(|term| self.vocabulary.hints(Hint::Negating, term.typed))
    }

    /// Passes over a term, and the words from its "except" on.
    fn pass_over_up_to(&mut self, index: usize) {
        let is_except = |at: &usize| self.terms[*at].meaning == Meaning::Cue(Cue::Except);
        let lead = (0..index).rfind(is_except).filter(|_| self.lead(index) == Some(Cue::Except));
        for term in &mut self.terms[lead.unwrap_or(index)..=index] {
            term.meaning = Meaning::Cue(Cue::Ordinary);
        }
    }

    /// Keeps the column's other values. The list to leave out starts at `first`, as in "except EU and NA".
    fn leave_out_values(&mut self, field: &str, first: usize) -> bool {
        let mut left_out = Vec::new();
        for (index, term) in self.terms.iter_mut().enumerate().skip(first) {
            match &term.meaning {
                Meaning::Value { field: own, value } if own == field => {
                    left_out.push(value.clone())
                }
                Meaning::Cue(Cue::Ordinary) => {}
                Meaning::Field(own) if own == field => {}
                _ => break,
            }
            if index > first {
                term.meaning = Meaning::Cue(Cue::Ordinary);
            }
        }
        let is_chosen = |index: usize| {
            let meaning = &self.terms[index].meaning;
            index != first && matches!(meaning, Meaning::Value { field: own, .. } if own == field)
        };
        // "In EU but not NA" already says what to keep, and so does a flag.
        if (0..self.terms.len()).any(is_chosen) || self.plan.uses(field) {
            return true;
        }
        let logged = self.contents.values(field);
        let values: Vec<_> =
            logged.iter().filter(|value| !left_out.contains(value)).cloned().collect();
        let is_possible = !values.is_empty() && left_out.iter().all(|value| logged.contains(value));
        if is_possible {
            self.plan.filters.push(Filter { field: field.to_owned(), values });
        }
        is_possible
    }

    /// The days that are kept must be one unbroken run, so only an end of the log can go.
    fn leave_out_days(&mut self, period: Period) -> bool {
        let Some(days) = self.contents.days else { return false };
        if period.first <= days.first {
            self.plan.from = self.plan.from.or(period.last.succ_opt());
        } else if period.last >= days.last {
            self.plan.to = self.plan.to.or(period.first.pred_opt());
        } else {
            return false;
        }
        true
    }
}
