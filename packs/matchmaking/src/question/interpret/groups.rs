//! The players and groups that a question names, and which of them it compares.

use super::interpreter::Interpreter;
use crate::question::gap::Gap;
use crate::question::plan::{Filter, Grouping, Metric, Split};
use crate::question::terms::{Meaning, Term};
use crate::question::vocabulary::{ARM, Cue, HERO, Hint, MODE, PATCH, REGION};

/// The values of one column that a question names.
struct Named {
    filter: Filter,
    /// The word before the first of them, such as "since".
    lead: Option<Cue>,
}

impl Interpreter<'_> {
    /// In "player Zed" and "patch 14.3", the word before says what a name is, although the log lacks it.
    pub(super) fn name_the_unknown(&mut self) {
        for index in 1..self.terms.len() {
            let Term { meaning, typed } = &self.terms[index];
            let is_name = typed.contains(|letter: char| !letter.is_lowercase());
            if *meaning != Meaning::Unknown || !is_name {
                continue;
            }
            let value =
                |field: &String| Meaning::Value { field: field.clone(), value: typed.to_string() };
            let next = self.terms.get(index + 1).map(|term| &term.meaning);
            self.terms[index].meaning = match (&self.terms[index - 1].meaning, next) {
                (Meaning::Cue(Cue::Player), _) => Meaning::Player(typed.to_string()),
                (Meaning::Field(field), _) | (_, Some(Meaning::Field(field))) => value(field),
                _ => Meaning::Unknown,
            };
        }
    }

    /// A page is for one player.
    pub(super) fn read_player(&mut self) {
        for term in &self.terms {
            if let Meaning::Player(name) = &term.meaning {
                let chosen = self.plan.player.get_or_insert_with(|| name.clone());
                if !chosen.eq_ignore_ascii_case(name) {
                    self.gaps.push(Gap::SecondPlayer { player: name.clone() });
                }
            }
        }
    }

    fn named_values(&self) -> Vec<Named> {
        let mut named: Vec<Named> = Vec::new();
        for (index, term) in self.terms.iter().enumerate() {
            let Meaning::Value { field, value } = &term.meaning else { continue };
            match named.iter_mut().find(|named| named.filter.field == *field) {
                Some(named) if named.filter.values.contains(value) => {}
                Some(named) => named.filter.values.push(value.clone()),
                None => {
                    let filter = Filter { field: field.clone(), values: vec![value.clone()] };
                    named.push(Named { filter, lead: self.lead(index) });
                }
            }
        }
        named
    }

    pub(super) fn read_values(&mut self) {
        for Named { filter, lead } in self.named_values() {
            let logged = self.contents.values(&filter.field);
            // With a date for it, a patch needs no column.
            let is_dated = self.has_date() || self.plan.compare.is_some();
            if self.plan.uses(&filter.field)
                || (filter.field == PATCH && logged.is_empty() && is_dated)
            {
                continue;
            }
            if filter.field == PATCH && logged.is_empty() {
                self.gaps.push(Gap::NeedsDate);
            } else if self.plan.metrics.contains(&Metric::Effects) {
                self.plan.filters.push(filter);
            } else if self.plan.compare.is_some() || self.dates_a_change() {
                if filter.values.len() > 1 && self.has(Cue::Compare) {
                    self.gaps.push(Gap::SecondComparison { field: filter.field.clone() });
                }
                self.plan.filters.push(filter);
            } else {
                self.compare_or_filter(filter, lead);
            }
        }
    }

    /// An experiment's arms say more than the date on which it started.
    pub(super) fn read_experiment(&mut self) {
        let is_open = self.plan.compare.is_none() && !self.plan.uses(ARM);
        let names_no_arm = self.named_values().iter().all(|named| named.filter.field != ARM);
        if is_open && names_no_arm && self.names_field(ARM) && self.contents.column(ARM).is_some() {
            self.compare_all(ARM);
        }
    }

    /// "Are waits longer in EU?" holds one group against the others, unless it speaks of time.
    fn asks_contrast(&self) -> bool {
        let of_time = [Cue::Trend, Cue::Past, Cue::Now, Cue::Since, Cue::After, Cue::Before];
        let is_timeless = !self.names_event() && !of_time.into_iter().any(|cue| self.has(cue));
        let is_wish = self.plan.metrics.contains(&Metric::Advice);
        let is_implied = self.has_hint(Hint::Comparative) && is_timeless && !is_wish;
        (self.has(Cue::Compare) || is_implied) && !self.has_date() && !self.is_about_ratings()
    }

    fn compare_or_filter(&mut self, filter: Filter, lead: Option<Cue>) {
        let logged = self.contents.values(&filter.field);
        let position = |value| logged.iter().position(|known| known == value);
        let is_since = matches!(lead, Some(Cue::Since | Cue::After | Cue::Before));
        let asks_effect = is_since || self.speaks_of_change() || self.has(Cue::Past);
        let asks_contrast = self.asks_contrast();
        let judges_arm = filter.field == ARM && (asks_effect || self.plan.metrics.is_empty());
        match &filter.values[..] {
            [a, b] => self.compare_groups(&filter.field, a, b),
            [patch] if filter.field == PATCH && asks_effect && position(patch) > Some(0) => {
                let previous = &logged[position(patch).unwrap_or(1) - 1];
                self.compare_groups(PATCH, previous, patch);
            }
            [one] if position(one).is_some() && (asks_contrast || judges_arm) => {
                self.compare_all(&filter.field);
            }
            [_, _, _, ..] if asks_contrast => {
                self.compare_all(&filter.field);
                self.plan.filters.push(filter);
            }
            _ => self.plan.filters.push(filter),
        }
    }

    /// A difference is the second less the first, so a control group goes first.
    pub(super) fn compare_groups(&mut self, field: &str, a: &str, b: &str) {
        let mut values = [a, b].map(str::to_owned);
        if field == ARM {
            values.sort();
        }
        values.sort_by_key(|value| !self.vocabulary.is_baseline(value));
        // Groups that play against each other have win rates, but no matches of their own to compare.
        if self.plan.metrics == [Metric::Winning] {
            self.plan.filters.push(Filter { field: field.to_owned(), values: values.into() });
            return self.rank_groups(field);
        }
        let [a, b] = values;
        self.plan.compare = Some(Split::Groups { field: field.to_owned(), a, b });
    }

    /// Sets all of a column's groups against each other, as far as the audit can.
    pub(super) fn compare_all(&mut self, field: &str) {
        let mut values = self.contents.values(field).to_vec();
        values.sort();
        match &values[..] {
            [] => self.gaps.push(Gap::missing_column(field, &self.contents.column_names)),
            _ if field == HERO && self.plan.metrics.contains(&Metric::Effects) => {}
            [a, b] if self.plan.compare.is_none() => self.compare_groups(field, a, b),
            _ => self.rank_groups(field),
        }
    }

    fn rank_groups(&mut self, field: &str) {
        self.plan.by_column = Some(field.to_owned());
        self.plan.by = Some(match field {
            REGION => Grouping::Region,
            MODE => Grouping::Mode,
            _ => Grouping::Column,
        });
    }

    /// A column that is named without any of its values asks how its groups differ.
    pub(super) fn read_fields(&mut self) {
        let mut fields = Vec::new();
        for term in &self.terms {
            if let Meaning::Field(field) = &term.meaning
                && !fields.contains(field)
            {
                fields.push(field.clone());
            }
        }
        let with_values = self.named_values();
        for field in fields {
            let has_value = with_values.iter().any(|named| named.filter.field == field);
            // With a date for it, an experiment needs no column.
            let is_dated_test = field == ARM
                && self.contents.column(ARM).is_none()
                && matches!(self.plan.compare, Some(Split::Date(_)));
            // "The patch" is a change, but "which patch" asks about them all.
            let is_change = field == PATCH && !self.asks_which();
            let is_settled = has_value || self.plan.uses(&field) || is_change;
            if !is_settled && !is_dated_test {
                self.compare_all(&field);
            }
        }
    }
}
