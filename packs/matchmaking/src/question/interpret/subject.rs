//! What a question is about, and which of its words are left over.

use super::interpreter::Interpreter;
use crate::question::gap::Gap;
use crate::question::plan::{Grouping, Metric};
use crate::question::terms::{Meaning, Term};
use crate::question::vocabulary::{Cue, HERO, Hint};

impl Interpreter<'_> {
    pub(super) fn read_metrics(&mut self) {
        for term in &self.terms {
            match &term.meaning {
                Meaning::Cue(Cue::Metric(metric)) if !self.plan.metrics.contains(metric) => {
                    self.plan.metrics.push(*metric);
                }
                Meaning::Cue(Cue::BySkill) => self.plan.by = Some(Grouping::Skill),
                Meaning::Cue(Cue::ByHour) => self.plan.by = Some(Grouping::Hour),
                Meaning::Cue(Cue::ByMonth) => self.plan.by = Some(Grouping::Month),
                _ => {}
            }
        }
        self.merge_metrics();
    }

    /// Two metrics are often one question: in "are new players stomped?", the newcomers' own figures say so.
    fn merge_metrics(&mut self) {
        use Metric::{
            BestPlayers, Count, Drift, Effects, Fairness, Newcomers, Premades, Quitting, Rating,
            Returning, Risks, Sides, Wait, Winning,
        };
        let is_hero = |term: &Term| match &term.meaning {
            Meaning::Field(field) | Meaning::Value { field, .. } => field == HERO,
            _ => false,
        };
        let names_hero = self.terms.iter().any(is_hero);
        let names_others = !names_hero && self.terms.iter().any(names_players);
        let metrics = &mut self.plan.metrics;
        // These have figures of their own on who wins.
        if metrics.iter().any(|metric| matches!(metric, Newcomers | Premades | Sides | Effects)) {
            metrics.retain(|&metric| metric != Winning);
        }
        // These are mere figures of speech beside another: "a smurf problem", "how many players quit".
        let vague: &[_] = if names_hero { &[Risks, Count] } else { &[Risks, Count, Effects] };
        for vague in vague {
            if metrics.len() > 1 {
                metrics.retain(|metric| metric != vague);
            }
        }
        *metrics = match metrics[..] {
            [BestPlayers | Winning] if names_hero => vec![Effects],
            // "Are PC players stronger?" is not about heroes.
            [Effects] if names_others => vec![Winning],
            [Fairness, group @ (Newcomers | Premades | Sides | Effects)]
            | [group @ (Newcomers | Premades | Sides | Effects), Fairness] => vec![group],
            [Rating, Drift] | [Drift, Rating] => vec![Drift],
            [Newcomers, Returning] | [Returning, Newcomers] => vec![Newcomers],
            [Fairness, effect @ (Returning | Quitting)] => vec![effect, Fairness],
            [Premades, Wait] | [Wait, Premades] => {
                self.plan.by = Some(Grouping::Party);
                vec![Wait]
            }
            _ => return,
        };
    }

    pub(super) fn read_the_rest(&mut self) {
        let unknown = self.typed_as(|meaning| match meaning {
            Meaning::Cue(Cue::Except) => true,
            Meaning::Cue(Cue::Baseline) => self.plan.compare.is_none(),
            _ => *meaning == Meaning::Unknown,
        });
        let unmeasured = self.typed_as(|meaning| *meaning == Meaning::Cue(Cue::Unmeasured));
        if !self.asks_for_something(&unknown) || !self.is_about_matches(&unknown, &unmeasured) {
            self.gaps = vec![Gap::NotAboutMatches];
        } else if self.lacks_a_grouping() {
            self.gaps.push(Gap::NeedsColumn);
        }
        if !unmeasured.is_empty() {
            self.gaps.push(Gap::NotMeasured { words: unmeasured });
        }
        if !unknown.is_empty() {
            self.gaps.push(Gap::NotUnderstood { words: unknown });
        }
    }

    /// "Who won?" and "How long are games?" name no metric, and the verdict does not answer them.
    fn asks_for_something(&self, unknown: &[String]) -> bool {
        let is_bare = unknown.is_empty() && !self.has(Cue::Ordinary);
        !self.plan.metrics.is_empty()
            || self.singles_out()
            || !self.gaps.is_empty()
            || self.has(Cue::Audit)
            || self.has_hint(Hint::General)
            || (self.has_hint(Hint::Matchmaker) && are_titles(unknown))
            || is_bare
    }

    fn singles_out(&self) -> bool {
        self.plan.by.is_some() || self.plan.compare.is_some() || self.plan.player.is_some()
    }

    /// "Who waits longest?" asks for more than the overall figure.
    fn lacks_a_grouping(&self) -> bool {
        use Metric::{Fairness, LobbySpread, Quitting, Returning, Wait};
        let is_rate = |metric: &Metric| {
            matches!(metric, Fairness | LobbySpread | Wait | Quitting | Returning)
        };
        self.asks_which()
            && !self.singles_out()
            && self.gaps.is_empty()
            && self.plan.metrics.iter().all(is_rate)
    }

    /// Words such as "fair", "risk" and "review" fit any subject, so beside unknown words they need support.
    fn is_about_matches(&self, unknown: &[String], unmeasured: &[String]) -> bool {
        let fits_anything = |metric| {
            matches!(metric, &(Metric::Fairness | Metric::Advice | Metric::Risks | Metric::Count))
        };
        if !self.plan.metrics.iter().all(fits_anything) || self.plan.by.is_some() {
            return true;
        }
        let is_known =
            |term: &&Term| !term.is_unknown() && term.meaning != Meaning::Cue(Cue::Unmeasured);
        let fairness = Meaning::Cue(Cue::Metric(Metric::Fairness));
        let opens_with_fairness =
            self.terms.iter().take_while(is_known).any(|term| term.meaning == fairness);
        if !unmeasured.is_empty() {
            let asks_fairness = self.plan.metrics.contains(&Metric::Fairness);
            return opens_with_fairness || (asks_fairness && self.has(Cue::Subject));
        }
        let is_chosen = !self.plan.flags().is_empty() || !self.gaps.is_empty();
        unknown.is_empty()
            || is_chosen
            || self.has(Cue::Subject)
            || (self.has(Cue::Audit) && are_titles(unknown))
            || opens_with_fairness
    }

    /// The wanted terms as they were typed, with neighbours joined.
    fn typed_as(&self, is_wanted: impl Fn(&Meaning) -> bool) -> Vec<String> {
        let runs = self.terms.split(|term| !is_wanted(&term.meaning)).filter(|run| !run.is_empty());
        runs.map(|run| run.iter().map(|term| term.typed).collect::<Vec<_>>().join(" ")).collect()
    }
}

fn names_players(term: &Term) -> bool {
    matches!(term.meaning, Meaning::Cue(Cue::Player) | Meaning::Player(_))
}

/// Whether all the unknown words may be the name of a game.
fn are_titles(unknown: &[String]) -> bool {
    unknown.iter().all(|words| words.starts_with(char::is_uppercase))
}
