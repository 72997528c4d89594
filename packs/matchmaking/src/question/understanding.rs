//! Settles one plan from the flags, the question and any model's proposal, and checks it against the log.

use chrono::NaiveTime;
use questline_core::outcome::Failure;
use questline_core::request::RunRequest;
use questline_messages::language;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::contents::Contents;
use super::gap::Gap;
use super::interpret::interpret;
use super::plan::{Filter, Grouping, Metric, Plan, Split};
use super::proposal::Proposal;
use super::selection::Selection;
use super::terms::{self, Term};
use super::vocabulary::{MODE, REGION, Vocabulary};
use crate::comparison::{By, Sides};
use crate::match_log::MatchLog;
use crate::tickets::Tickets;

/// A longer question is not read, and the report says so.
const MAX_WORDS: usize = 200;

/// All that the user and a model said.
pub(crate) struct Asked<'a> {
    pub question: &'a str,
    /// What the flags set.
    pub flags: Plan,
    /// The game's title and the files' names. Their words narrow nothing.
    pub own_names: Vec<&'a str>,
    pub proposal: Option<Proposal>,
}

/// How the question was understood.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Understanding {
    /// What is asked about. Empty for a general question, which the verdict answers.
    pub metrics: Vec<Metric>,
    /// The groups among which the best and the worst are asked for.
    pub by: Option<Grouping>,
    /// The flags that give the same selection and comparison.
    pub flags: Vec<String>,
    /// Whether the figures leave out some of the log's matches.
    pub is_selection: bool,
    /// The matches reported on.
    pub matches: usize,
    /// Those of them that are on neither side of the comparison.
    pub on_neither_side: usize,
    /// Whether some of them also hold players from outside the group that they count for.
    pub has_mixed_matches: bool,
    /// Whether a language model's reading was used.
    pub by_model: bool,
    /// Why the question is answered in part, or not at all.
    pub gaps: Vec<Gap>,
}

/// A plan that the log can carry out.
pub(crate) struct Settled {
    pub plan: Plan,
    pub selection: Selection,
    pub understanding: Understanding,
}

impl Settled {
    /// The two sides to compare, if there are any.
    pub(crate) fn sides(&self) -> Option<Sides> {
        let [a, b] = self.selection.sides.clone()?;
        let by = match self.plan.compare.clone()? {
            Split::Date(day) => By::Date(day.and_time(NaiveTime::MIN).and_utc().timestamp()),
            Split::Groups { field, .. } => By::Field(field),
        };
        Some(Sides { by, a, b })
    }

    /// The tickets that fit the plan. `None` when they lack a column that it filters by, or none fits.
    pub(crate) fn tickets(&self, tickets: &Tickets) -> Option<Tickets> {
        let is_in_time =
            |&ticket: &u32| self.plan.covers(tickets.enqueued_at[ticket as usize] as i64);
        let mut chosen: Vec<_> = (0..tickets.len() as u32).filter(is_in_time).collect();
        for Filter { field, values } in &self.plan.filters {
            let labels = match field.as_str() {
                REGION => tickets.region.as_ref()?,
                MODE => tickets.mode.as_ref()?,
                _ => return None,
            };
            let is_wanted =
                |label: &str| values.iter().any(|value| value.eq_ignore_ascii_case(label));
            chosen.retain(|&ticket| labels.label(ticket as usize).is_some_and(is_wanted));
        }
        (!chosen.is_empty()).then(|| tickets.select(&chosen))
    }
}

impl<'a> Asked<'a> {
    /// Fails on a flag that is malformed.
    pub(crate) fn of(request: &'a RunRequest) -> Result<Self, Failure> {
        let game = request.inputs.get("game").and_then(|game| game.as_str());
        let mut own_names: Vec<_> = request.files.iter().map(|file| file.name.as_str()).collect();
        own_names.extend([request.title.as_deref(), game].into_iter().flatten());
        let flags = Plan::of_inputs(&request.inputs)?;
        Ok(Self { question: &request.query, flags, own_names, proposal: None })
    }

    /// Whether the catalogue's phrases leave words over, so that a model may be of help.
    pub(crate) fn has_unknown_words(&self) -> bool {
        let no_log = MatchLog::default();
        let (_, gaps) = self.read(&Contents::of(&no_log));
        gaps.iter().any(|gap| matches!(gap, Gap::NotUnderstood { .. }))
    }

    /// A plan that the log cannot carry out gives way to an audit of the whole log, and leaves a gap.
    pub(crate) fn settle(&self, log: Option<&MatchLog>) -> Settled {
        let no_log = MatchLog::default();
        let contents = Contents::of(log.unwrap_or(&no_log));
        let (mut plan, mut gaps) = self.read(&contents);
        let is_stuck = gaps.iter().any(|gap| matches!(gap, Gap::NotUnderstood { .. }));
        let proposal = self.proposal.as_ref().filter(|proposal| is_stuck && proposal.about_matches);
        if let Some(proposal) = proposal {
            let vocabulary = self.vocabulary();
            let terms = proposal.terms(&vocabulary, &contents);
            (plan, gaps) = interpret(terms, self.flags.clone(), &vocabulary, &contents);
        }

        let mut flags = plan.flags();
        let mut selection = Selection::whole(log.unwrap_or(&no_log));
        match log.map(|log| Selection::of(&mut plan, log)) {
            Some(Ok(checked)) => {
                selection = checked;
                flags = plan.flags();
            }
            Some(Err(gap)) => {
                // A date that was only assumed is no longer in use.
                gaps.retain(|gap| !matches!(gap, Gap::AssumedDate { .. }));
                gaps.insert(0, gap);
                plan = Plan { metrics: plan.metrics, ..Plan::default() };
            }
            None => {}
        }
        let on_a_side: Option<usize> =
            selection.sides.as_ref().map(|[a, b]| a.matches.len() + b.matches.len());
        let understanding = Understanding {
            metrics: plan.metrics.clone(),
            by: plan.by,
            flags,
            is_selection: plan.selects(),
            matches: selection.matches.len(),
            on_neither_side: on_a_side.map_or(0, |count| selection.matches.len() - count),
            has_mixed_matches: selection.has_mixed_matches,
            by_model: proposal.is_some(),
            gaps,
        };
        Settled { plan, selection, understanding }
    }

    /// The question's own language, which need not be the report's.
    fn vocabulary(&self) -> Vocabulary {
        Vocabulary::of(language::detect(self.question))
    }

    fn read(&self, contents: &Contents) -> (Plan, Vec<Gap>) {
        if language::words(self.question).len() > MAX_WORDS {
            return (self.flags.clone(), vec![Gap::TooLong { most_words: MAX_WORDS }]);
        }
        let vocabulary = self.vocabulary();
        let mut terms = terms::cut(self.question, &vocabulary, contents);
        let own_words = language::words(&self.own_names.join(" "));
        let is_own_name = |term: &Term| {
            term.is_unknown()
                && language::words(term.typed).iter().all(|word| own_words.contains(word))
        };
        terms.retain(|term| !is_own_name(term));
        interpret(terms, self.flags.clone(), &vocabulary, contents)
    }
}
