//! The section on smurfs, win trading and deranking.

use questline_messages::messages;
use questline_report::chart::Shape;
use questline_report::{
    Axis, Block, Cursor, Curve, Curves, Format, Line, Point, Section, Table, at,
};

use self::text::head;
use super::charts;
use super::formats::{PERCENT, TENTHS, WHOLE};
use crate::abuse::{
    AbuseFindings, LosingRun, NewAccount, NewnessSign, OtherNewcomers, SkillAfter, Smurfs,
    TradingPair,
};

messages! {
    mod text = "abuse";
    findings: AbuseFindings,
    smurfs: Smurfs,
    account: NewAccount,
    others: OtherNewcomers,
    newness: enum NewnessSign,
}

pub(super) fn write(abuse: &Cursor<AbuseFindings>, section: &mut Section) {
    let smurfs = at!(abuse.smurfs);
    section.blocks.push(Block::Remark(abuse.say(text::findings::NOT_PROOF)));
    section.blocks.push(Block::Claims(vec![
        smurf_count(&smurfs) + at!(smurfs.recognised_by).label(text::newness::LABELS),
        abuse.say(text::findings::WIN_TRADING),
        abuse.say(text::findings::DERANKING),
    ]));

    if !at!(smurfs.leads).is_empty() {
        write_smurf_leads(&smurfs, section);
    }
    let leads = [
        (text::TRADING_LEADS, trading_table(&at!(abuse.win_trading.leads))),
        (text::DERANKING_LEADS, deranking_table(&at!(abuse.deranking.leads))),
    ];
    for (title, table) in leads {
        if !table.rows.is_empty() {
            section.detail.push(Block::Folded(abuse.say(title), table));
        }
    }
}

/// The count of flags, or why there is none to give.
fn smurf_count(smurfs: &Cursor<Smurfs>) -> Line {
    if !at!(smurfs.population).exists() {
        return smurfs.say(text::smurfs::TOO_FEW);
    }
    if are_unseen(smurfs) {
        return smurfs.say(text::smurfs::UNSEEN) + smurfs.say(text::NEEDS_MATCHES);
    }
    let mut count = smurfs.say(text::smurfs::FLAGGED);
    if at!(smurfs.detectable_gap).exists() {
        count = count + smurfs.say(text::smurfs::REACH);
    }
    count
}

/// Whether the log cannot show smurfs, so that no count of them may be given.
pub(super) fn are_unseen(smurfs: &Cursor<Smurfs>) -> bool {
    !at!(smurfs.population).exists() || at!(smurfs.cannot_be_seen).read() == Some(true)
}

fn write_smurf_leads(smurfs: &Cursor<Smurfs>, section: &mut Section) {
    let others = at!(smurfs.other_newcomers);
    if others.exists() {
        let mut usual = others.say(text::others::WIN_RATE);
        if at!(others.kill_death_ratio).exists() {
            usual = usual + others.say(text::others::KILLS);
        }
        section.detail.push(Block::Claim(usual));
        section.detail.push(skill_chart(smurfs));
    }
    section
        .detail
        .push(Block::Folded(smurfs.say(text::SMURF_LEADS), smurfs_table(&at!(smurfs.leads))));
}

fn evidence(account: &Cursor<NewAccount>) -> Line {
    let mut line = Line::default();
    if at!(account.kill_death_ratio).exists() {
        line = line + account.say(text::account::KILLS);
    }
    if at!(account.stats_above_newcomers).exists() {
        line = line + account.say(text::account::STATS);
    }
    line + at!(account.results).plain()
}

/// The likeliest leads' skill over their first matches, against the other newcomers'.
fn skill_chart(smurfs: &Cursor<Smurfs>) -> Block {
    let point = |after: Cursor<SkillAfter>| Point::at(&at!(after.matches), &at!(after.skill));
    let others = at!(smurfs.other_newcomers);
    let with_band = |(typical, strong): (Cursor<SkillAfter>, Cursor<SkillAfter>)| {
        let mut point = point(typical)?;
        point.y.interval = Some([point.y.value.clone(), at!(strong.skill).figure(WHOLE)]);
        Some(point)
    };
    let band = at!(others.skill_by_match).each().zip(at!(others.high_skill_by_match).each());
    let mut all = vec![Curve::new(
        others.say(text::OTHER_NEWCOMERS),
        Shape::Backdrop,
        band.filter_map(with_band),
    )];
    for lead in at!(smurfs.leads).each() {
        let points = at!(lead.skill_by_match).each().filter_map(point);
        all.push(Curve::new(at!(lead.player).plain(), Shape::JOINED, points));
    }
    let axis = |title| Axis::new(title, WHOLE, smurfs.language());
    let curves = Curves::new(axis(text::MATCHES_PLAYED), axis(text::FITTED_SKILL), all);
    curves.titled(charts::SMURFS, smurfs.say(text::SKILL_TITLE), smurfs.say(text::SKILL_PLOT))
}

fn smurfs_table(accounts: &Cursor<Vec<NewAccount>>) -> Table {
    let rows = accounts.each().map(|account| {
        vec![
            at!(account.player).plain(),
            at!(account.probability).show(PERCENT),
            at!(account.matches).plain(),
            at!(account.win_rate).show(PERCENT),
            at!(account.expected_win_rate).show(PERCENT),
            at!(account.skill_above_newcomers).show(Format::Signed(0)),
            evidence(&account),
        ]
    });
    let head = [
        head::ACCOUNT,
        head::PROBABILITY,
        head::MATCHES,
        head::WON,
        head::EXPECTED_WIN_RATE,
        head::ABOVE_NEWCOMERS,
        head::EVIDENCE,
    ];
    accounts.table(&head, rows)
}

fn trading_table(pairs: &Cursor<Vec<TradingPair>>) -> Table {
    let rows = pairs.each().map(|pair| {
        vec![
            at!(pair.winner).plain(),
            at!(pair.loser).plain(),
            at!(pair.meetings).plain(),
            at!(pair.wins).plain(),
            at!(pair.expected_wins).show(TENTHS),
            at!(pair.results).plain(),
        ]
    });
    let head =
        [head::WINNER, head::LOSER, head::MEETINGS, head::WINS, head::EXPECTED_WINS, head::RESULTS];
    pairs.table(&head, rows)
}

fn deranking_table(runs: &Cursor<Vec<LosingRun>>) -> Table {
    let rows = runs.each().map(|run| {
        vec![
            at!(run.player).plain(),
            at!(run.first_match_id).plain(),
            at!(run.matches).plain(),
            at!(run.losses).plain(),
            at!(run.expected_losses).show(TENTHS),
        ]
    });
    let head =
        [head::ACCOUNT, head::FROM_MATCH, head::MATCHES, head::LOSSES, head::EXPECTED_LOSSES];
    runs.table(&head, rows)
}
