//! Closed classes of English and Vietnamese words, in lower case.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

pub(crate) struct WordList {
    list: &'static str,
    set: std::sync::OnceLock<HashSet<&'static str>>,
}

impl WordList {
    pub(crate) const fn new(list: &'static str) -> Self {
        Self { list, set: std::sync::OnceLock::new() }
    }

    pub(crate) fn has(&self, word: &str) -> bool {
        self.set.get_or_init(|| self.list.split_whitespace().collect()).contains(word)
    }
}

/// Words that say nothing of a text's subject.
pub(crate) static STOP: WordList = WordList::new(
    "a about after all also am an and any are as at be because been before being both but by can could did do \
    does doing each for from had has have having he her here hers herself him himself his how i if in into is it \
    its itself just me might must my myself no nor not of on or our ours shall she should so some such than that \
    the their theirs them themselves then there these they this those to too until us very was we were what when \
    where which while who whom whose why will with would you your yours \
    i'm i'd i'll i've it's he's she's that's there's what's who's we're we'll we've you're you'll you've they're \
    they've don't doesn't didn't isn't aren't wasn't weren't can't cannot couldn't won't wouldn't hasn't haven't \
    hadn't là của và các những một đã đang sẽ thì mà ở với này đó gì nào không có được bị rằng",
);

pub(crate) static NEGATION: WordList = WordList::new("not never no cannot không chẳng chưa chả");

pub(crate) static AUXILIARY: WordList = WordList::new(
    "is are was were am do does did has have had can could will would should must may might",
);

pub(crate) static PREPOSITION: WordList = WordList::new(
    "in on at by with from to for during after before into onto over under through across against near beside \
    behind beneath inside outside upon ở tại vào trong bằng với sau trước trên dưới",
);

/// Each verb or noun, then its irregular forms. Forms with a second common meaning (left, rose, saw) are kept too:
/// a search gains more by them than it loses.
const IRREGULAR: &str = "arise arose arisen,awake awoke,become became,begin began begun,bend bent,bite bitten,\
    bleed bled,blow blew blown,break broke broken,breed bred,bring brought,build built,burn burnt,buy bought,\
    catch caught,child children,choose chose chosen,come came,creep crept,deal dealt,dig dug,draw drew drawn,\
    dream dreamt,drink drank drunk,drive drove driven,dwell dwelt,eat ate eaten,fall fell fallen,feed fed,feel felt,\
    fight fought,find found,flee fled,fly flew flown,foot feet,forbid forbade forbidden,forget forgot forgotten,\
    forgive forgave forgiven,freeze froze frozen,get got gotten,give gave given,go went gone goes,grow grew grown,\
    hang hung,hear heard,hide hid hidden,hold held,keep kept,kneel knelt,knife knives,know knew known,lead led,\
    leap leapt,leave left,lend lent,light lit,lose lost,make made,man men,mean meant,meet met,mouse mice,pay paid,\
    ride rode ridden,ring rang rung,rise rose risen,run ran,say said,see saw seen,seek sought,sell sold,send sent,\
    shake shook shaken,shine shone,shoot shot,sing sang sung,sink sank sunk,sit sat,slay slew slain,sleep slept,\
    speak spoke spoken,spend spent,spin spun,spring sprang sprung,stand stood,steal stole stolen,strike struck,\
    swear swore sworn,swim swam,take took taken,teach taught,tear tore torn,tell told,thief thieves,think thought,\
    throw threw thrown,tooth teeth,understand understood,wake woke woken,wear wore worn,weave wove woven,weep wept,\
    wife wives,win won,wolf wolves,woman women,write wrote written,dwarf dwarves,elf elves";

pub(crate) fn base_form(word: &str) -> &str {
    static BASES: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
        let entries = IRREGULAR.split(',').filter_map(|entry| entry.split_once(' '));
        entries.flat_map(|(base, forms)| forms.split(' ').map(move |form| (form, base))).collect()
    });
    BASES.get(word).copied().unwrap_or(word)
}
