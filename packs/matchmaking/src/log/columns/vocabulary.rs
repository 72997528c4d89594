//! The fields that a file can hold, and the column names that each goes by.

use crate::log::columns::keys::key;
use crate::log::columns::side_names;

pub(crate) struct Field {
    /// As `--map` spells it.
    pub(crate) name: &'static str,
    /// Column names as `key` spells them, best first, between spaces.
    keys: &'static str,
}

impl Field {
    /// How well a column's name fits: lower is better.
    pub(crate) fn fit(&self, column_keys: &[String]) -> Option<usize> {
        self.keys.split_whitespace().position(|key| column_keys.iter().any(|column| column == key))
    }
}

const fn field(name: &'static str, keys: &'static str) -> Field {
    Field { name, keys }
}

pub(crate) const MATCH_ID: Field = field(
    "match_id",
    "matchid gameid matchuuid gameuuid battleid raceid contestid fixtureid fightid boutid setid matchkey match game \
     roundid lobbyid sessionid matchno matchnumber gamenumber gameno race id uuid recordnumber filename",
);
pub(crate) const PLAYED_AT: Field = field(
    "played_at",
    "playedat startedat starttime starttimestamp startdatetime gamestarttimestamp gamestartmillis gamestart matchstart gamecreation \
     matchtime gametime matchdatetime gamedatetime datetime timestamp matchtimestamp createdat creationtime battletime \
     matchdate gamedate gamedateest utcdate date playedon dateplayed startdate tourneydate tournamentdate eventdate \
     racedate kickoff started beginat endedat finishedat completedat endtime unixtime epoch ts played time day when ngay dt",
);
/// A column that completes a date.
pub(crate) const TIME_OF_DAY: Field =
    field("played_at", "utctime time starttime kickoff kickofftime matchtime gametime");
/// A column that names the zone of a time.
pub(crate) const TIME_ZONE: Field = field("played_at", "timezone tz tzname timezonename zone");
pub(crate) const TEAM: Field = field(
    "team",
    "side teamside color colour homeaway team teamid teamname teamnumber teamno teamindex teamcolor faction squad \
     squadid teamabbreviation",
);
pub(crate) const PLAYER: Field = field(
    "player",
    "playerid accountid steamaccountid userid puuid steamid steamid64 summonerid profileid playeruuid memberid driverid athleteid \
     competitorid playerids uid participantid player playername username user summonername nickname handle gamertag battletag nick \
     driver competitor athlete participant member account players roster members lineup participants name",
);
pub(crate) const RANK: Field = field(
    "rank",
    "placement teamplacement place finishposition finishingposition positionorder finalrank teamrank rank finish \
     standing winplace position pos",
);
pub(crate) const WON: Field = field(
    "won",
    "won win iswinner iswin haswon didwin teamwon victory isvictory victorious result outcome matchresult wl winloss winstatus winner winningteam",
);
pub(crate) const LOST: Field = field("lost", "lost isloser haslost didlose defeated");
pub(crate) const SPECTATOR: Field = field("spectator", "spectator isspectator observer isobserver");
pub(crate) const SCORE: Field = field("score", "teamscore score points pts goals roundswon");
pub(crate) const WINNER: Field = field(
    "winner",
    "winnerid winner winningteam winnerteam winningteamid winningside winnerside winnername mapwinner matchwinner \
     victor wonby",
);
pub(crate) const RESULT: Field =
    field("result", "result outcome ftr fulltimeresult matchresult res score finalscore ft");
pub(crate) const DRAW: Field =
    field("draw", "draw isdraw drawn tie istie tied status victorystatus result outcome");
pub(crate) const STATUS: Field = field("status", "matchstatus gamestatus status");
pub(crate) const NOT_PLAYED: Field = field("not_played", "notplayed");
pub(crate) const NEUTRAL: Field =
    field("neutral", "neutral isneutral neutralvenue neutralsite neutralground");
pub(crate) const MODE: Field = field(
    "mode",
    "mode gamemode matchmode queue queuetype queuename queueid playlist matchtype gametype timeclass speed",
);
pub(crate) const RATING_BEFORE: Field = field(
    "rating_before",
    "ratingbefore mmrbefore elobefore prerating prematchrating pregamerating prematchmmr premmr preelo ratingpre \
     elopre oldrating oldelo oldmmr rating mmr elo playerrating skillrating",
);
pub(crate) const PARTY: Field = field("party", "party partyid premadeid");
pub(crate) const PARTY_SIZE: Field = field("party_size", "partysize groupsize premadesize");
pub(crate) const WAIT: Field = field(
    "wait_seconds",
    "waitseconds waitsec waitsecs waits waittimeseconds queueseconds queuetimeseconds waittime queuetime wait \
     queueduration timeinqueue waitms waittimems queuetimems waitminutes",
);
pub(crate) const LATENCY: Field =
    field("latency_ms", "latencyms pingms latency ping rttms rtt avgping");
pub(crate) const REGION: Field =
    field("region", "region serverregion server datacenter platformid");
pub(crate) const ACCOUNT_CREATED_AT: Field =
    field("account_created_at", "accountcreatedat accountcreated registeredat signupdate signupat");
pub(crate) const KILLS: Field = field("kills", "kills playerkills frags");
pub(crate) const DEATHS: Field = field("deaths", "deaths playerdeaths");
pub(crate) const QUIT: Field =
    field("quit", "quit leaver isleaver leftearly abandoned disconnected afk leaverstatus");

pub(crate) const DURATION: Field = field(
    "duration_seconds",
    "durationseconds durationsec durationsecs durations duration matchduration gameduration gamelength matchlength \
     durationms durationmillis durationminutes durationmin",
);
pub(crate) const HERO: Field = field(
    "hero",
    "hero heroname champion championname character charactername agent legend brawler operator civ civilization \
     heroid championid characterid class",
);
pub(crate) const ROLE: Field = field("role", "teamposition role lane lanerole position");
pub(crate) const MAP: Field = field("map", "map mapname mapid arena track");
pub(crate) const PATCH: Field =
    field("patch", "patch patchversion gameversion clientversion build version");
pub(crate) const PLATFORM: Field = field("platform", "platform device");
pub(crate) const ARM: Field =
    field("arm", "arm experimentarm experimentgroup abgroup abvariant abtest testgroup treatment");
/// Found by their values, not by their names.
pub(crate) const STATS: Field = field("stats", "");

// One row a match. `side_names` recognises these columns.
pub(crate) const LOSER: Field = field("loser", "");
pub(crate) const SIDE_TEAMS: [Field; 2] = [field("team_a", ""), field("team_b", "")];
pub(crate) const SIDE_WON: [Field; 2] = [field("a_won", ""), field("b_won", "")];
pub(crate) const SIDE_SCORES: [Field; 2] = [field("score_a", ""), field("score_b", "")];
pub(crate) const SIDE_RANKS: [Field; 2] = [field("rank_a", ""), field("rank_b", "")];
pub(crate) const SIDE_RATINGS: [Field; 2] = [field("rating_a", ""), field("rating_b", "")];

pub(crate) const ENQUEUED_AT: Field = field(
    "enqueued_at",
    "enqueuedat enqueuetime enqueued queuedat queuestart queuestarttime joinedat jointime enteredat createdat \
     startedat starttime submittedat requestedat arrivedat arrivaltime arrival timestamp datetime date time",
);
pub(crate) const ENDED_AT: Field = field(
    "ended_at",
    "endedat endtime dequeuedat resolvedat closedat completedat finishedat queueend",
);
pub(crate) const MATCHED_AT: Field =
    field("matched_at", "matchedat matchfoundat matchtime assignedat");
pub(crate) const ABANDONED_AT: Field =
    field("abandoned_at", "abandonedat cancelledat canceledat leftat");
pub(crate) const TICKET_ID: Field = field("ticket_id", "ticketid ticket");
pub(crate) const TICKET_RATING: Field =
    field("rating", "rating ratingbefore mmr elo skill skillrating");
pub(crate) const TICKET_OUTCOME: Field =
    field("outcome", "outcome status result state matched ismatched");
pub(crate) const TICKET_ABANDONED: Field =
    field("abandoned", "abandoned isabandoned cancelled canceled");

#[rustfmt::skip]
pub(crate) const MATCH_FIELDS: &[&Field] = &[
    &MATCH_ID, &PLAYED_AT, &TEAM, &PLAYER, &RANK, &WON, &LOST, &SCORE, &WINNER, &LOSER, &RESULT, &DRAW, &STATUS, &NEUTRAL,
    &SIDE_TEAMS[0], &SIDE_TEAMS[1], &SIDE_WON[0], &SIDE_WON[1], &SIDE_SCORES[0], &SIDE_SCORES[1],
    &SIDE_RANKS[0], &SIDE_RANKS[1], &SIDE_RATINGS[0], &SIDE_RATINGS[1],
    &RATING_BEFORE, &PARTY, &PARTY_SIZE, &WAIT, &LATENCY, &REGION, &MODE, &ACCOUNT_CREATED_AT, &KILLS, &DEATHS, &QUIT,
    &DURATION, &HERO, &ROLE, &MAP, &PATCH, &PLATFORM, &ARM, &STATS, &NOT_PLAYED, &SPECTATOR,
];
#[rustfmt::skip]
pub(crate) const TICKET_FIELDS: &[&Field] = &[
    &ENQUEUED_AT, &WAIT, &ENDED_AT, &MATCHED_AT, &ABANDONED_AT, &TICKET_ID, &TICKET_RATING, &PARTY_SIZE, &REGION, &MODE,
    &TICKET_OUTCOME, &TICKET_ABANDONED,
];

/// The keys that a column answers to. `teams.players.id` is also `playerid`, and `Date (UTC)` is also `date`.
pub(crate) fn keys_of(name: &str) -> Vec<String> {
    let mut keys = vec![key(name)];
    if let Some((plain, _unit)) = name.split_once(['(', '[']) {
        keys.push(key(plain));
    }
    keys.extend(keys[0].strip_suffix("utc").map(str::to_owned));
    if let Some((path, leaf)) = name.rsplit_once('.') {
        let parent = key(path.rsplit('.').next().unwrap_or(path));
        let leaf = key(leaf);
        let parent = match parent.as_str() {
            "participants" | "members" | "roster" | "lineup" | "results" | "standings"
            | "competitors" | "entrants" => "player",
            "sides" | "factions" | "squads" | "rosters" => "team",
            plural => plural.strip_suffix('s').unwrap_or(plural),
        };
        keys.push(format!("{parent}{leaf}"));
        // An item of a list may only wrap its player, as in `slots.entrant.id`.
        let wrappers = [
            "entrant",
            "opponent",
            "fighter",
            "person",
            "profile",
            "identity",
            "athlete",
            "competitor",
            "member",
        ];
        if path.contains('.') && wrappers.contains(&parent) {
            keys.push(format!("player{leaf}"));
        }
        // Whose id or name it is depends on the parent, and one side's columns are not the match's.
        if !matches!(leaf.as_str(), "id" | "uuid" | "name") && !path.split('.').any(names_a_side) {
            keys.push(leaf);
        }
    }
    keys
}

/// Whether a name is that of one side, such as `home`, `winners` or `team_1`.
pub(crate) fn names_a_side(name: &str) -> bool {
    side_names::any_side(name).is_some_and(|part| part.role == side_names::Role::Who)
}

pub(crate) fn is_known(name: &str) -> bool {
    if name.len() > 100 {
        return false;
    }
    let keys = keys_of(name);
    MATCH_FIELDS.iter().chain(TICKET_FIELDS).any(|field| field.fit(&keys).is_some())
        || side_names::any_side(name).is_some()
}
