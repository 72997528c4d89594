//! One investigation from end to end: search, decode, propose, judge and rank.

use questline_core::outcome::Failure;

use super::ciphers::{Cipher, CipherReader, Ciphers, Solver};
use super::entities::{self, EntityGraph};
use super::evidence::{Evidence, Round, SolvedCipher};
use super::hypothesis::{Hypothesis, Origin};
use super::judgement::{Judgement, Stance};
use super::question::{Kind, Question};
use super::rounds::{LEADING, Rounds, Search};
use super::short_answer::{self, ShortAnswer};
use super::timeline::{self, Event};
use super::trail::{Sources, Trail};
use super::{chain, retraction, stances};
use crate::retrieval::{Collection, Place, Query};
use crate::tier::Tier;

const MOST_CANDIDATES: usize = 4;
const MOST_RELATED: usize = 3;
/// How many items may move ahead of the first round's leaders, which thus stay among the first twenty.
const MOST_PROMOTED: usize = 20 - LEADING;

pub(crate) struct Inquiry<'a> {
    pub query: &'a str,
    pub rivals: &'a [String],
    pub cipher_candidates: &'a [String],
    /// The question is about ciphers, so solved ones lead the evidence.
    pub is_about_ciphers: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Dossier {
    /// Best first.
    pub trail: Vec<Evidence>,
    pub hypotheses: Vec<Hypothesis>,
    pub searches: Vec<Search>,
    pub ciphers: Ciphers,
    pub entities: EntityGraph,
    pub timeline: Vec<Event>,
    pub short_answer: Option<ShortAnswer>,
}

/// A hypothesis before it is weighed.
struct Candidate {
    origin: Origin,
    statement: String,
    judgements: Vec<Judgement>,
}

pub(crate) fn investigate(
    inquiry: &Inquiry,
    sources: &Sources,
    solve: &mut Solver,
) -> Result<Dossier, Failure> {
    let collection = sources.collection;
    let question = Question::parse(inquiry.query);
    let query = Query::new(&question.text, collection);
    let is_pertinent =
        |plaintext: &str| inquiry.is_about_ciphers || query.coverage(plaintext) >= 0.5;

    let mut rounds = Rounds::new(collection, sources.hybrid, sources.monitor);
    let (mut ciphers, solved) = first_rounds(inquiry, &question, collection, &mut rounds, solve)?;
    let plaintexts = solved.iter().filter_map(|(_, cipher)| cipher.plaintext.as_deref());
    let plaintexts: Vec<_> = plaintexts.filter(|text| is_pertinent(text)).collect();
    let names = rounds.new_names(&question.text, &plaintexts);
    rounds.follow(&question.text, &names)?;
    rounds.counter(&question.text, &names)?;
    let so_far = gather(collection, &rounds, &solved);
    let mut candidates = candidates(&question.kind, &names, inquiry.rivals, &so_far.items);
    for candidate in &candidates {
        rounds.verbatim(&candidate.statement)?;
    }

    let mut trail = gather(collection, &rounds, &solved);
    let mut short_answer = answer_and_judge(&question, &mut candidates, &mut trail, sources)?;
    let has_cipher = |item: &Evidence| item.decoded.iter().any(|own| is_pertinent(&own.plaintext));
    let trail = rank(trail, &mut candidates, &mut short_answer, has_cipher);
    for (place, cipher) in &solved {
        ciphers.read.push(Cipher { evidence: trail.position(*place), ..cipher.clone() });
    }
    let trail = trail.items;
    Ok(Dossier {
        hypotheses: hypotheses(candidates, collection, &trail),
        entities: entities::graph(collection, &trail),
        timeline: timeline::events(&trail),
        searches: rounds.searches,
        short_answer,
        ciphers,
        trail,
    })
}

/// Gives each candidate its judgements. A model's answer to "who" joins the suspects.
fn answer_and_judge(
    question: &Question,
    candidates: &mut Vec<Candidate>,
    trail: &mut Trail,
    sources: &Sources,
) -> Result<Option<ShortAnswer>, Failure> {
    let short_answer = match sources.reader() {
        Some(reader) => short_answer::find(question, &trail.items, &reader)?,
        None => None,
    };
    let answered = short_answer.as_ref().and_then(|answer| question.answered_by(&answer.text));
    if let Some(statement) = answered.clone() {
        candidates.retain(|own| own.statement != statement);
        candidates
            .insert(0, Candidate { origin: Origin::Suspect, statement, judgements: Vec::new() });
    }
    for candidate in candidates {
        // Asked about any name that is at hand, a model agrees too readily. So those need the very words.
        let is_guess =
            candidate.origin == Origin::Suspect && answered.as_ref() != Some(&candidate.statement);
        let reader = sources.reader().filter(|_| !is_guess);
        let mut judgements = stances::judge(&candidate.statement, &trail.items, reader.as_ref())?;
        let is_official = |own: &Judgement| trail.items[own.evidence].tier != Tier::Community;
        if candidate.origin != Origin::Suspect && !judgements.iter().any(is_official) {
            judgements.extend(chain::argue(&candidate.statement, trail, sources)?);
        } else if judgements.iter().any(|own| own.stance == Stance::For) {
            judgements.extend(retraction::find(&candidate.statement, &judgements, trail, sources)?);
        }
        candidate.judgements = judgements;
    }
    Ok(short_answer)
}

/// Searches for the question, its rivals and what the user's ciphers say.
/// Gives the account of those ciphers, and the corpus's solved ones.
fn first_rounds(
    inquiry: &Inquiry,
    question: &Question,
    collection: &Collection,
    rounds: &mut Rounds,
    solve: &mut Solver,
) -> Result<(Ciphers, Vec<(Place, Cipher)>), Failure> {
    let mut reader = CipherReader::new(collection, solve);
    let given = reader.given(collection, inquiry.query, inquiry.cipher_candidates)?;
    rounds.ask(&question.text)?;
    for rival in inquiry.rivals {
        rounds.also_ask(Round::Question, rival)?;
    }
    for plaintext in given.iter().filter_map(|cipher| cipher.plaintext.as_deref()) {
        rounds.also_ask(Round::Cipher, plaintext)?;
    }
    let found: Vec<_> = rounds.finds.iter().map(|find| find.place).collect();
    let mut ciphers = Ciphers { read: given, ..Ciphers::default() };
    let solved = reader.in_corpus(collection, &found, &mut ciphers)?;
    Ok((ciphers, solved))
}

/// The first round's leaders, then the later rounds' finds by turns with the rest, then passages that only hold a cipher.
fn gather(collection: &Collection, rounds: &Rounds, solved: &[(Place, Cipher)]) -> Trail {
    let mut turns = [0; Round::Further as usize + 1];
    let mut finds: Vec<_> = rounds.finds.iter().enumerate().collect();
    finds.sort_by_cached_key(|&(rank, find)| {
        let is_leader = rank < LEADING && find.round == Round::Question;
        turns[find.round as usize] += usize::from(!is_leader);
        if is_leader { 0 } else { turns[find.round as usize] }
    });
    let mut trail = Trail::default();
    for (_, find) in finds {
        let quote = find.query.quote(&collection.passage(find.place).text);
        if !quote.is_empty() {
            trail.add(find.place, Evidence::new(collection, find.place, quote, find.round));
        }
    }
    for (place, Cipher { ciphertext, plaintext, .. }) in solved {
        let known = trail.position(*place);
        let at = known.unwrap_or_else(|| {
            trail.add(*place, Evidence::new(collection, *place, ciphertext, Round::Cipher))
        });
        if let Some(plaintext) = plaintext.clone() {
            trail.items[at]
                .decoded
                .push(SolvedCipher { ciphertext: ciphertext.clone(), plaintext });
        }
    }
    trail
}

fn candidates(
    kind: &Kind,
    names: &[&str],
    rivals: &[String],
    evidence: &[Evidence],
) -> Vec<Candidate> {
    let asked = match kind {
        Kind::Theories(theories) => {
            theories.iter().map(|theory| (Origin::Theory, theory.clone())).collect()
        }
        Kind::Who(deed) => {
            let suspects = entities::agents(names, evidence).into_iter();
            suspects.map(|name| (Origin::Suspect, format!("{name} {deed}"))).collect()
        }
        Kind::Open => Vec::new(),
    };
    let rivals = rivals.iter().map(|rival| (Origin::Rival, rival.clone()));
    let all = asked.into_iter().take(MOST_CANDIDATES * 2).chain(rivals);
    all.map(|(origin, statement)| Candidate { origin, statement, judgements: Vec::new() }).collect()
}

/// Moves the items that take a stance, and pertinent ciphers, to the front, and quotes their deciding words.
fn rank(
    mut trail: Trail,
    candidates: &mut [Candidate],
    short_answer: &mut Option<ShortAnswer>,
    is_pertinent: impl Fn(&Evidence) -> bool,
) -> Trail {
    let items = &mut trail.items;
    let mut judged: Vec<_> =
        candidates.iter().flat_map(|candidate| &candidate.judgements).collect();
    judged.sort_by_key(|judgement| (items[judgement.evidence].tier, judgement.evidence));
    let quotes = judged.iter().rev().map(|own| (own.evidence, &own.quote));
    for (at, quote) in quotes.chain(short_answer.iter().map(|own| (own.evidence, &own.quote))) {
        // A cipher may lie outside the part of a long passage that was kept.
        if items[at].passage.contains(quote) {
            items[at].quote.clone_from(quote);
        }
    }
    // The two stances take turns, so that a lone denial is not buried.
    let mut turns = [[0; 2]; Tier::ALL.len()];
    judged.sort_by_cached_key(|judgement| {
        let tier = items[judgement.evidence].tier;
        let turn = &mut turns[tier as usize][judgement.stance as usize];
        *turn += 1;
        (tier, *turn)
    });
    let deciding =
        short_answer.iter().map(|own| own.evidence).chain(judged.iter().map(|own| own.evidence));
    let deciding = deciding.filter(|&at| items[at].tier != Tier::Community);
    let promoted = deciding.chain((0..items.len()).filter(|&at| is_pertinent(&items[at])));
    let mut order = Vec::new();
    for at in promoted.take(MOST_PROMOTED).chain(0..items.len()) {
        if !order.contains(&at) {
            order.push(at);
        }
    }

    let moved = |old: usize| order.iter().position(|&at| at == old).unwrap_or_default();
    for Candidate { judgements, .. } in candidates {
        judgements.iter_mut().for_each(|own| own.evidence = moved(own.evidence));
        // The links of an argument keep their order.
        judgements.sort_by_key(|own| own.link.is_none().then_some(own.evidence));
    }
    if let Some(answer) = short_answer {
        answer.evidence = moved(answer.evidence);
    }
    Trail {
        places: order.iter().map(|&at| trail.places[at]).collect(),
        items: order.iter().map(|&at| trail.items[at].clone()).collect(),
    }
}

/// Keeps the likeliest suspects, and any on whom the text takes a stance. A lone theory gets its denial.
fn shortlist(mut candidates: Vec<Candidate>) -> Vec<Candidate> {
    let is_idle_suspect =
        |own: &Candidate| own.origin == Origin::Suspect && own.judgements.is_empty();
    candidates.sort_by_key(|own| (own.origin == Origin::Rival, is_idle_suspect(own)));
    let mut seen = 0;
    candidates.retain(|own| {
        seen += 1;
        !is_idle_suspect(own) || seen < MOST_CANDIDATES
    });
    if candidates.iter().filter(|own| own.origin == Origin::Theory).count() == 1 {
        let mut judgements = candidates[0].judgements.clone();
        for judgement in &mut judgements {
            judgement.stance = judgement.stance.opposite();
        }
        let statement = candidates[0].statement.clone();
        candidates.insert(1, Candidate { origin: Origin::Denial, statement, judgements });
    }
    candidates
}

fn hypotheses(
    candidates: Vec<Candidate>,
    collection: &Collection,
    trail: &[Evidence],
) -> Vec<Hypothesis> {
    let candidates = shortlist(candidates);
    let mut hypotheses = Vec::new();
    if candidates.iter().all(|own| own.origin == Origin::Rival) {
        for (at, item) in trail.iter().enumerate().take(MOST_CANDIDATES - 1) {
            let quote = item.quote.clone();
            hypotheses.push(Hypothesis::new(
                at,
                Origin::Answer,
                quote,
                Vec::new(),
                vec![at],
                trail,
            ));
        }
    }
    for Candidate { origin, mut statement, judgements } in candidates {
        let query = Query::new(&statement, collection);
        let is_judged = |at| judgements.iter().any(|judged| judged.evidence == at);
        let is_related = |&at: &usize| !is_judged(at) && query.coverage(&trail[at].passage) >= 0.5;
        let related = (0..trail.len()).filter(is_related).take(MOST_RELATED).collect();
        if origin == Origin::Denial {
            statement = format!("NOT ({statement})");
        }
        let position = hypotheses.len();
        hypotheses.push(Hypothesis::new(position, origin, statement, judgements, related, trail));
    }
    hypotheses
}
