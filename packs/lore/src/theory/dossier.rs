//! One investigation from end to end: search, decode, propose, judge and rank.

use questline_core::monitor::Monitor;
use questline_core::outcome::Failure;

use super::ciphers::{Cipher, Ciphers, Codebreaker, Solver};
use super::entities::{self, EntityGraph};
use super::evidence::{Evidence, Reading, Round};
use super::hypothesis::{Hypothesis, Judgement, Origin};
use super::question::{Kind, Question};
use super::rounds::{LEADING, Rounds, Search};
use super::timeline::{self, Event};
use crate::retrieval::{Hybrid, Library, Place, Query};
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
type Proposal = (Origin, String, Vec<Judgement>);

pub(crate) fn investigate(
    inquiry: &Inquiry,
    library: &Library,
    hybrid: Option<&Hybrid>,
    solve: &mut Solver,
    monitor: &dyn Monitor,
) -> Result<Dossier, Failure> {
    let question = Question::parse(inquiry.query);
    let query = Query::new(&question.text, library);
    let mut codebreaker = Codebreaker::new(library, solve);
    let given = codebreaker.given(library, inquiry.query, inquiry.cipher_candidates)?;
    let mut ciphers = Ciphers::default();

    let mut rounds = Rounds::new(library, hybrid, monitor);
    rounds.ask(&question.text)?;
    inquiry.rivals.iter().try_for_each(|rival| rounds.also_ask(Round::Question, rival))?;
    let mut plaintexts = given.iter().filter_map(|cipher| cipher.plaintext.as_deref());
    plaintexts.try_for_each(|text| rounds.also_ask(Round::Cipher, text))?;
    let found: Vec<_> = rounds.finds.iter().map(|find| find.place).collect();
    let solved = codebreaker.in_corpus(library, &found, &mut ciphers)?;
    let is_pertinent =
        |plaintext: &str| inquiry.is_about_ciphers || query.coverage(plaintext) >= 0.5;
    let readings = solved.iter().filter_map(|(_, cipher)| cipher.plaintext.as_deref());
    let readings: Vec<_> = readings.filter(|text| is_pertinent(text)).collect();
    let names = rounds.new_names(&question.text, &readings);
    rounds.follow(&question.text, &names)?;
    rounds.counter(&question.text, &names)?;

    let so_far = || gather(library, &rounds, &solved).into_iter().map(|(_, item)| item).collect();
    let statements = statements(&question.kind, &names, inquiry.rivals, so_far);
    statements.iter().try_for_each(|(_, statement)| rounds.verbatim(statement))?;

    let mut trail = gather(library, &rounds, &solved);
    let items: Vec<_> = trail.iter().map(|(_, item)| item.clone()).collect();
    let mut proposals = Vec::new();
    for (origin, statement) in statements {
        let judgements =
            super::judge(&statement, &items, hybrid.map(|hybrid| &*hybrid.models), monitor)?;
        proposals.push((origin, statement, judgements));
    }
    rank(&mut trail, &mut proposals, |item| {
        item.decoded.iter().any(|own| is_pertinent(&own.plaintext))
    });

    let searches = rounds.searches;
    ciphers.read = given.clone();
    for (place, cipher) in &solved {
        let evidence = trail.iter().position(|(own, _)| own == place);
        ciphers.read.push(Cipher { evidence, ..cipher.clone() });
    }
    let trail: Vec<_> = trail.into_iter().map(|(_, item)| item).collect();
    Ok(Dossier {
        hypotheses: hypotheses(proposals, library, &trail),
        entities: entities::graph(library, &trail),
        timeline: timeline::events(&trail),
        searches,
        ciphers,
        trail,
    })
}

/// The first round's leaders, then the later rounds' finds by turns with the rest, then passages that only hold a cipher.
fn gather(
    library: &Library,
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
        let quote = find.query.quote(&library.passage(find.place).text);
        if !quote.is_empty() {
            trail.push((find.place, Evidence::new(library, find.place, quote, find.round)));
        }
    }
    for (place, Cipher { ciphertext, plaintext, .. }) in solved {
        let at = trail.iter().position(|(own, _)| own == place).unwrap_or_else(|| {
            trail.push((*place, Evidence::new(library, *place, ciphertext, Round::Cipher)));
            trail.len() - 1
        });
        let reading = |plaintext| Reading { ciphertext: ciphertext.clone(), plaintext };
        trail[at].1.decoded.extend(plaintext.clone().map(reading));
    }
    trail
}

fn statements(
    kind: &Kind,
    names: &[&str],
    rivals: &[String],
    evidence: impl FnOnce() -> Vec<Evidence>,
) -> Vec<(Origin, String)> {
    let asked = match kind {
        Kind::Theories(theories) => {
            theories.iter().map(|theory| (Origin::Theory, theory.clone())).collect()
        }
        Kind::Who(deed) => {
            let suspects = entities::agents(names, &evidence()).into_iter();
            suspects.map(|name| (Origin::Suspect, format!("{name} {deed}"))).collect()
        }
        Kind::Open => Vec::new(),
    };
    let rivals = rivals.iter().map(|rival| (Origin::Rival, rival.clone()));
    asked.into_iter().take(MOST_CANDIDATES * 2).chain(rivals).collect()
}

/// Moves the items that take a stance, and pertinent ciphers, to the front, and quotes their deciding words.
fn rank(
    trail: &mut Vec<(Place, Evidence)>,
    proposals: &mut [Proposal],
    is_pertinent: impl Fn(&Evidence) -> bool,
) {
    let mut judged: Vec<_> = proposals.iter().flat_map(|proposal| &proposal.2).collect();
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
    for (.., judgements) in proposals {
        for judgement in judgements.iter_mut() {
            judgement.evidence =
                order.iter().position(|&at| at == judgement.evidence).unwrap_or_default();
        }
        judgements.sort_by_key(|judgement| judgement.evidence);
    }
}

fn hypotheses(
    mut proposals: Vec<Proposal>,
    library: &Library,
    trail: &[Evidence],
) -> Vec<Hypothesis> {
    // Of our own suspects, the likeliest stay, and any on whom the text takes a stance.
    proposals.sort_by_key(|(origin, _, judged)| {
        (*origin == Origin::Rival, *origin == Origin::Suspect && judged.is_empty())
    });
    let mut seen = 0;
    proposals.retain(|(origin, _, judged)| {
        seen += 1;
        *origin != Origin::Suspect || !judged.is_empty() || seen < MOST_CANDIDATES
    });
    let count = |wanted| proposals.iter().filter(|proposal| proposal.0 == wanted).count();
    let (theories, suspects) = (count(Origin::Theory), count(Origin::Suspect));
    if theories == 1 {
        let (_, statement, judgements) = proposals[0].clone();
        let turned =
            judgements.into_iter().map(|own| Judgement { stance: own.stance.opposite(), ..own });
        proposals.insert(1, (Origin::Denial, statement, turned.collect()));
    }
    let mut hypotheses = Vec::new();
    if theories + suspects == 0 {
        for (at, item) in trail.iter().enumerate().take(MOST_CANDIDATES - 1) {
            hypotheses.push(Hypothesis::new(
                at,
                Origin::Answer,
                item.quote.clone(),
                Vec::new(),
                vec![at],
                trail,
            ));
        }
    }
    for (origin, statement, judgements) in proposals {
        let query = Query::new(&statement, library);
        let unjudged =
            (0..trail.len()).filter(|&at| judgements.iter().all(|judged| judged.evidence != at));
        let related = unjudged
            .filter(|&at| query.coverage(&trail[at].passage) >= 0.5)
            .take(MOST_RELATED)
            .collect();
        let statement =
            if origin == Origin::Denial { format!("NOT ({statement})") } else { statement };
        hypotheses.push(Hypothesis::new(
            hypotheses.len(),
            origin,
            statement,
            judgements,
            related,
            trail,
        ));
    }
    hypotheses
}
