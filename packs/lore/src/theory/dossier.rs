//! One investigation from end to end: search, decode, propose, judge and rank.

use questline_core::monitor::Monitor;
use questline_core::outcome::Failure;

use super::ciphers::{Cipher, CipherReader, Ciphers, Solver};
use super::entities::{self, EntityGraph};
use super::evidence::{Evidence, Round, SolvedCipher};
use super::hypothesis::{Hypothesis, Origin};
use super::judgement::Judgement;
use super::question::{Kind, Question};
use super::rounds::{LEADING, Rounds, Search};
use super::stances;
use super::timeline::{self, Event};
use crate::retrieval::{Collection, Hybrid, Place, Query};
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

#[derive(Debug)]
pub(crate) struct Dossier {
    /// Best first.
    pub trail: Vec<Evidence>,
    pub hypotheses: Vec<Hypothesis>,
    pub searches: Vec<Search>,
    pub ciphers: Ciphers,
    pub entities: EntityGraph,
    pub timeline: Vec<Event>,
}

/// A hypothesis before it is weighed.
struct Candidate {
    origin: Origin,
    statement: String,
    judgements: Vec<Judgement>,
}

pub(crate) fn investigate(
    inquiry: &Inquiry,
    collection: &Collection,
    hybrid: Option<&Hybrid>,
    solve: &mut Solver,
    monitor: &dyn Monitor,
) -> Result<Dossier, Failure> {
    let question = Question::parse(inquiry.query);
    let query = Query::new(&question.text, collection);
    let is_pertinent =
        |plaintext: &str| inquiry.is_about_ciphers || query.coverage(plaintext) >= 0.5;

    let mut rounds = Rounds::new(collection, hybrid, monitor);
    let (mut ciphers, solved) = first_rounds(inquiry, &question, collection, &mut rounds, solve)?;
    let plaintexts = solved.iter().filter_map(|(_, cipher)| cipher.plaintext.as_deref());
    let plaintexts: Vec<_> = plaintexts.filter(|text| is_pertinent(text)).collect();
    let names = rounds.new_names(&question.text, &plaintexts);
    rounds.follow(&question.text, &names)?;
    rounds.counter(&question.text, &names)?;

    let so_far = without_places(&gather(collection, &rounds, &solved));
    let mut candidates = candidates(&question.kind, &names, inquiry.rivals, &so_far);
    for candidate in &candidates {
        rounds.verbatim(&candidate.statement)?;
    }

    let mut trail = gather(collection, &rounds, &solved);
    let items = without_places(&trail);
    let models = hybrid.map(|hybrid| &*hybrid.models);
    for candidate in &mut candidates {
        candidate.judgements = stances::judge(&candidate.statement, &items, models, monitor)?;
    }
    let has_cipher = |item: &Evidence| item.decoded.iter().any(|own| is_pertinent(&own.plaintext));
    rank(&mut trail, &mut candidates, has_cipher);

    for (place, cipher) in &solved {
        let evidence = trail.iter().position(|(own, _)| own == place);
        ciphers.read.push(Cipher { evidence, ..cipher.clone() });
    }
    let trail = without_places(&trail);
    Ok(Dossier {
        hypotheses: hypotheses(candidates, collection, &trail),
        entities: entities::graph(collection, &trail),
        timeline: timeline::events(&trail),
        searches: rounds.searches,
        ciphers,
        trail,
    })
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

fn without_places(trail: &[(Place, Evidence)]) -> Vec<Evidence> {
    trail.iter().map(|(_, item)| item.clone()).collect()
}

/// The first round's leaders, then the later rounds' finds by turns with the rest, then passages that only hold a cipher.
fn gather(
    collection: &Collection,
    rounds: &Rounds,
    solved: &[(Place, Cipher)],
) -> Vec<(Place, Evidence)> {
    let mut turns = [0; 4];
    let mut finds: Vec<_> = rounds.finds.iter().enumerate().collect();
    finds.sort_by_cached_key(|&(rank, find)| {
        let is_leader = rank < LEADING && find.round == Round::Question;
        turns[find.round as usize] += usize::from(!is_leader);
        if is_leader { 0 } else { turns[find.round as usize] }
    });
    let mut trail = Vec::new();
    for (_, find) in finds {
        let quote = find.query.quote(&collection.passage(find.place).text);
        if !quote.is_empty() {
            trail.push((find.place, Evidence::new(collection, find.place, quote, find.round)));
        }
    }
    for (place, Cipher { ciphertext, plaintext, .. }) in solved {
        let at = trail.iter().position(|(own, _)| own == place).unwrap_or_else(|| {
            trail.push((*place, Evidence::new(collection, *place, ciphertext, Round::Cipher)));
            trail.len() - 1
        });
        if let Some(plaintext) = plaintext.clone() {
            trail[at].1.decoded.push(SolvedCipher { ciphertext: ciphertext.clone(), plaintext });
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
    trail: &mut Vec<(Place, Evidence)>,
    candidates: &mut [Candidate],
    is_pertinent: impl Fn(&Evidence) -> bool,
) {
    let mut judged: Vec<_> =
        candidates.iter().flat_map(|candidate| &candidate.judgements).collect();
    judged.sort_by_key(|judgement| (trail[judgement.evidence].1.tier, judgement.evidence));
    for judgement in judged.iter().rev() {
        let item = &mut trail[judgement.evidence].1;
        // A cipher may lie outside the part of a long passage that was kept.
        if item.passage.contains(&judgement.quote) {
            item.quote.clone_from(&judgement.quote);
        }
    }
    // The two stances take turns, so that a lone denial is not buried.
    let mut turns = [[0; 2]; Tier::ALL.len()];
    judged.sort_by_cached_key(|judgement| {
        let tier = trail[judgement.evidence].1.tier;
        let turn = &mut turns[tier as usize][judgement.stance as usize];
        *turn += 1;
        (tier, *turn)
    });
    let deciding = judged.iter().map(|judgement| judgement.evidence);
    let deciding = deciding.filter(|&at| trail[at].1.tier != Tier::Community);
    let promoted = deciding.chain((0..trail.len()).filter(|&at| is_pertinent(&trail[at].1)));
    let mut order = Vec::new();
    for at in promoted.take(MOST_PROMOTED).chain(0..trail.len()) {
        if !order.contains(&at) {
            order.push(at);
        }
    }
    *trail = order.iter().map(|&at| trail[at].clone()).collect();
    for Candidate { judgements, .. } in candidates {
        for judgement in judgements.iter_mut() {
            judgement.evidence =
                order.iter().position(|&at| at == judgement.evidence).unwrap_or_default();
        }
        judgements.sort_by_key(|judgement| judgement.evidence);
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
