//! Hypotheses that a language model proposes and judges. No verdict rests on them.

use questline_core::context::StepContext;
use questline_core::plan::ModelUse;
use questline_messages::language::name_in_english;
use questline_net::llm::{Llm, check_wording};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::text::is_verbatim;
use crate::theory::evidence::Evidence;
use crate::theory::proposal::{ModelJudgement, Proposal};

const PASSAGES_SHOWN: usize = 12;

#[derive(Deserialize, JsonSchema)]
struct Proposals {
    #[schemars(length(max = 3))]
    hypotheses: Vec<Proposal>,
}

/// One invented quote refuses the whole answer.
pub(super) fn propose(
    llm: &Llm,
    context: &mut StepContext,
    trail: &[Evidence],
) -> (Vec<Proposal>, Option<ModelUse>) {
    let shown = &trail[..trail.len().min(PASSAGES_SHOWN)];
    let language = context.language();
    let passages = (1..)
        .zip(shown)
        .map(|(number, item)| json!({"passage": number, "tier": item.tier, "text": item.quote}));
    let question = &context.run().spec.request.query;
    let data = json!({"language": name_in_english(language), "question": question, "passages": passages.collect::<Vec<_>>()});
    let given = shown.iter().fold(question.clone(), |given, item| given + "\n" + &item.quote);
    let is_held = |judgement: &ModelJudgement| {
        shown
            .get(judgement.passage.wrapping_sub(1))
            .is_some_and(|item| is_verbatim(&judgement.quote, &item.quote))
    };
    let task = context.prompt();
    let (accepted, used) = llm.help(context, task, &data, |Proposals { hypotheses }| {
        hypotheses
            .iter()
            .try_for_each(|proposal| check_wording(&proposal.statement, &given, language))?;
        let is_sound = hypotheses.iter().flat_map(|proposal| &proposal.judgements).all(is_held);
        is_sound
            .then_some(hypotheses)
            .ok_or_else(|| "it holds a quote that no source holds".to_owned())
    });
    (accepted.unwrap_or_default(), used)
}
