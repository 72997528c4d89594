//! The rules, in order.

use super::interpreter::Interpreter;
use crate::question::contents::Contents;
use crate::question::gap::Gap;
use crate::question::plan::Plan;
use crate::question::terms::Term;
use crate::question::vocabulary::Vocabulary;

/// `given` holds what the flags set, which stays as it is.
pub(in crate::question) fn interpret(
    terms: Vec<Term>,
    given: Plan,
    vocabulary: &Vocabulary,
    contents: &Contents,
) -> (Plan, Vec<Gap>) {
    let mut interpreter =
        Interpreter { terms, vocabulary, contents, plan: given, gaps: Vec::new() };
    interpreter.name_the_unknown();
    interpreter.read_exclusions();
    interpreter.read_metrics();
    interpreter.read_player();
    interpreter.read_values();
    interpreter.read_experiment();
    interpreter.read_dates();
    interpreter.read_fields();
    interpreter.read_undated_change();
    interpreter.read_the_rest();
    (interpreter.plan, interpreter.gaps)
}
