//! The section on smurfs, win trading and deranking.

use questline_messages::messages;
use questline_report::{Block, Cursor, Format, Section, Table, at};

use self::text::head;
use super::formats::{PERCENT, TENTHS};
use crate::abuse::{AbuseFindings, LosingRun, NewAccount, NewnessSign, Smurfs, TradingPair};

messages! {
    mod text = "abuse";
    findings: AbuseFindings,
    smurfs: Smurfs,
    newness: enum NewnessSign,
}

pub(super) fn write(abuse: &Cursor<AbuseFindings>, section: &mut Section) {
    let smurfs = at!(abuse.smurfs);
    let were_judged = at!(smurfs.population).exists();
    let count = smurfs.say(if were_judged { text::smurfs::FLAGGED } else { text::smurfs::TOO_FEW });
    section.blocks.push(Block::Remark(abuse.say(text::findings::NOT_PROOF)));
    section.blocks.push(Block::Claims(vec![
        count + at!(smurfs.recognised_by).label(text::newness::LABELS),
        abuse.say(text::findings::WIN_TRADING),
        abuse.say(text::findings::DERANKING),
    ]));

    let leads = [
        (text::SMURF_LEADS, smurfs_table(&at!(smurfs.leads))),
        (text::TRADING_LEADS, trading_table(&at!(abuse.win_trading.leads))),
        (text::DERANKING_LEADS, deranking_table(&at!(abuse.deranking.leads))),
    ];
    for (title, table) in leads {
        if !table.rows.is_empty() {
            section.detail.push(Block::Subheading(abuse.say(title)));
            section.detail.push(Block::Table(table));
        }
    }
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
        ]
    });
    let head = [
        head::ACCOUNT,
        head::PROBABILITY,
        head::MATCHES,
        head::WON,
        head::EXPECTED_WIN_RATE,
        head::ABOVE_NEWCOMERS,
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
        ]
    });
    pairs.table(&[head::WINNER, head::LOSER, head::MEETINGS, head::WINS, head::EXPECTED_WINS], rows)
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
