//! A language model searches, reads and argues, in rounds. Its quotes are checked, and no verdict rests on it.

use questline_core::context::StepContext;
use questline_core::outcome::Failure;
use questline_core::plan::ModelUse;
use questline_messages::Language;
use questline_messages::language::name_in_english;
use questline_net::llm::{Llm, check_wording};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::retrieval::{Collection, Place, Query};
use crate::text::is_verbatim;
use crate::theory::evidence::{Evidence, Round};
use crate::theory::proposal::Proposal;
use crate::tier::Tier;

const MOST_ROUNDS: usize = 4;
/// How many passages the model is given at first, and how many each of its searches adds.
const SHOWN_AT_FIRST: usize = 12;
const FOUND_BY_SEARCH: usize = 3;

/// What the model is sent each round.
#[derive(Serialize)]
struct Briefing<'a> {
    language: &'a str,
    question: &'a str,
    /// At zero, it can no longer search or read.
    rounds_left: usize,
    searched: &'a [String],
    passages: Vec<Shown<'a>>,
}

#[derive(Serialize)]
struct Shown<'a> {
    passage: usize,
    tier: Tier,
    title: Option<&'a str>,
    speaker: Option<&'a str>,
    text: &'a str,
}

#[derive(Deserialize, JsonSchema)]
struct Reply {
    /// Words to search the corpus for.
    #[serde(default)]
    #[schemars(length(max = 3), inner(length(min = 1, max = 300)))]
    search: Vec<String>,
    /// The numbers of passages to read whole, with their neighbours.
    #[serde(default)]
    #[schemars(length(max = 2))]
    read: Vec<usize>,
    #[serde(default)]
    #[schemars(length(max = 3))]
    hypotheses: Vec<Proposal>,
}

#[derive(Default)]
pub(super) struct Argued {
    pub proposals: Vec<Proposal>,
    pub further_evidence: Vec<Evidence>,
    pub used: Option<ModelUse>,
}

/// What the model has asked for and been shown so far.
struct Session<'a> {
    collection: &'a Collection,
    /// The evidence trail, and then what the model found.
    evidence: Vec<Evidence>,
    /// Positions in `evidence`: shown by their quote, and shown whole.
    shown: Vec<usize>,
    whole: Vec<usize>,
    searched: Vec<String>,
}

pub(super) fn argue(
    llm: &Llm,
    context: &mut StepContext,
    collection: &Collection,
    trail: &[Evidence],
) -> Result<Argued, Failure> {
    let question = &context.run().spec.request.query;
    let language = context.language();
    let task = context.prompt();
    let shown = (0..trail.len().min(SHOWN_AT_FIRST)).collect();
    let mut session = Session {
        collection,
        evidence: trail.to_vec(),
        shown,
        whole: Vec::new(),
        searched: Vec::new(),
    };
    let mut argued = Argued::default();
    for rounds_left in (0..MOST_ROUNDS).rev() {
        context.monitor().check()?;
        let passages = session.passages();
        let briefing = Briefing {
            language: name_in_english(language),
            question,
            rounds_left,
            searched: &session.searched,
            passages,
        };
        let accept = |reply: Reply| check(&reply, &briefing, language).map(|()| reply);
        let (reply, used) = llm.help_again(context, argued.used.take(), task, &briefing, accept);
        argued.used = used;
        let Some(Reply { search, read, hypotheses }) = reply else { break };
        if !hypotheses.is_empty() {
            argued.proposals = hypotheses;
        }
        if rounds_left == 0 || (search.is_empty() && read.is_empty()) {
            break;
        }
        read.into_iter().for_each(|number| session.read(number.wrapping_sub(1)));
        search.into_iter().for_each(|words| session.search(words));
    }
    if !argued.proposals.is_empty() {
        argued.further_evidence = session.evidence.split_off(trail.len());
    }
    Ok(argued)
}

/// One invented quote refuses the whole reply.
fn check(reply: &Reply, briefing: &Briefing, language: Language) -> Result<(), String> {
    let given = briefing
        .passages
        .iter()
        .fold(briefing.question.to_owned(), |given, own| given + "\n" + own.text);
    for proposal in &reply.hypotheses {
        check_wording(&proposal.statement, &given, language)?;
        for judgement in &proposal.judgements {
            let cited = briefing.passages.iter().find(|own| own.passage == judgement.passage);
            if !cited.is_some_and(|own| is_verbatim(&judgement.quote, own.text)) {
                return Err("it holds a quote that no source holds".to_owned());
            }
        }
    }
    Ok(())
}

impl Session<'_> {
    fn passages(&self) -> Vec<Shown<'_>> {
        let show = |position: &usize| {
            let item = &self.evidence[*position];
            let text = if self.whole.contains(position) { &item.passage } else { &item.quote };
            Shown {
                passage: position + 1,
                tier: item.tier,
                title: item.title.as_deref(),
                speaker: item.speaker.as_deref(),
                text,
            }
        };
        self.shown.iter().map(show).collect()
    }

    fn is_at(&self, item: &Evidence, place: Place) -> bool {
        let passage = self.collection.passage(place);
        passage.id == item.id
            && passage.source == item.source
            && self.collection.tier(place) == item.tier
    }

    /// Shows a passage, and gives its position.
    fn show(&mut self, place: Place, query: &Query) -> usize {
        let position = self
            .evidence
            .iter()
            .position(|item| self.is_at(item, place))
            .unwrap_or(self.evidence.len());
        if position == self.evidence.len() {
            let quote = query.quote(&self.collection.passage(place).text);
            self.evidence.push(Evidence::new(self.collection, place, quote, Round::Further));
        }
        if !self.shown.contains(&position) {
            self.shown.push(position);
        }
        position
    }

    fn search(&mut self, words: String) {
        let query = Query::new(&words, self.collection);
        let is_new = |place| self.shown.iter().all(|&at| !self.is_at(&self.evidence[at], place));
        for (place, _) in self.collection.search(&query, FOUND_BY_SEARCH, is_new) {
            self.show(place, &query);
        }
        self.searched.push(words);
    }

    fn read(&mut self, position: usize) {
        let Some(item) = self.evidence.get(position).filter(|_| self.shown.contains(&position))
        else {
            return;
        };
        let collection = self.collection;
        let place = (0..collection.len()).find(|&place| self.is_at(item, place));
        self.whole.push(position);
        for neighbour in place.into_iter().flat_map(|place| collection.neighbours(place)) {
            let shown = self.show(neighbour, &Query::default());
            self.whole.push(shown);
        }
    }
}
