//! The evidence's dated sentences, in order. Dates on different scales are never compared.

use std::sync::LazyLock;

use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::evidence::Evidence;
use crate::text::is_struck_out;
use crate::text::lexicon::any_of;
use crate::text::lexicon::lists::dates;
use crate::text::sentences::sentences;

const MOST_EVENTS: usize = 12;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Event {
    /// As the text words it.
    pub when: String,
    /// `year`, `day`, `ago`, or an era's letters, such as `3E` or `BC/AD`.
    pub scale: String,
    /// Orders the events of one scale.
    pub value: f64,
    pub quote: String,
    /// A position in the evidence trail.
    pub evidence: usize,
}

static DATE: LazyLock<Regex> = LazyLock::new(|| {
    let count = "(?:[0-9][0-9,]*|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty|thirty\
        |forty|fifty|sixty|seventy|eighty|ninety|hundred|thousand|million|billion)";
    let unit = any_of(dates::UNIT);
    let ago = any_of(dates::AGO);
    let forms = [
        format!(r"(?i:(?<count>{count}(?:[ -]{count})*) (?<unit>{unit}) {ago})"),
        r"(?<numbered>[0-9]{1,5}) (?<era>BCE?|AD|CE|[AB][A-Z]{1,2}|[1-9]E)".to_owned(),
        r"(?<age>[1-9]E) ?(?<of_age>[0-9]{1,4})".to_owned(),
        format!(r"(?i:{} (?<year>[0-9]{{1,5}}))", any_of(dates::YEAR)),
        r"(?i:(?:in|since|until|(?:spring|summer|autumn|fall|winter) of) (?<bare>[0-9]{3,4}))(?<next>,[0-9]+| [a-z]+s\b| [A-Z]{2,3}\b)?".to_owned(),
        format!(r"(?i:{} (?<day>[0-9]{{1,4}}))", any_of(dates::DAY)),
    ];
    Regex::new(&format!(r"\b(?:{})\b", forms.join("|"))).expect("the pattern is valid")
});

fn count(words: &str) -> Option<f64> {
    const SMALL: [&str; 12] = [
        "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
        "twelve",
    ];
    const TENS: [&str; 8] =
        ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
    let mut total = 0.0;
    let mut group = 0.0_f64;
    for word in words.to_lowercase().split([' ', '-']) {
        let place =
            |list: &[&str]| list.iter().position(|known| *known == word).map(|at| at as f64);
        match word {
            "a" | "an" => group += 1.0,
            "hundred" => group = group.max(1.0) * 1e2,
            "thousand" => total += std::mem::take(&mut group).max(1.0) * 1e3,
            "million" => total += std::mem::take(&mut group).max(1.0) * 1e6,
            "billion" => total += std::mem::take(&mut group).max(1.0) * 1e9,
            _ => {
                let named =
                    place(&SMALL).map(|at| at + 1.0).or(place(&TENS).map(|at| at * 10.0 + 20.0));
                group += named.or_else(|| word.replace(',', "").parse().ok())?;
            }
        }
    }
    Some(total + group).filter(|count| count.is_finite())
}

/// A sentence's first date: its words, scale and value.
fn date(sentence: &str) -> Option<(&str, &str, f64)> {
    let found = DATE.captures(sentence)?;
    let part = |name| found.name(name).map(|part| part.as_str());
    let in_era = |era, number| {
        Some((era, count(number)? * if str::starts_with(era, 'B') { -1.0 } else { 1.0 }))
    };
    let (scale, value) = if let Some(unit) = part("unit") {
        let years = [("dec", 10.0), ("cen", 100.0), ("mil", 1000.0)];
        let years = years.iter().find(|(start, _)| unit.to_lowercase().starts_with(start));
        ("ago", -count(part("count")?)? * years.map_or(1.0, |unit| unit.1))
    } else if let Some(era) = part("era").or(part("age")) {
        in_era(era, part("numbered").or(part("of_age"))?)?
    } else if let Some(day) = part("day") {
        ("day", count(day)?)
    } else if let Some(next) = part("next") {
        // "In 300 BC" is a date, and "in 300 days" is none.
        in_era(Some(next.trim()).filter(|era| era.starts_with(char::is_uppercase))?, part("bare")?)?
    } else {
        let seasons =
            [("spring", 0.2), ("summer", 0.4), ("autumn", 0.6), ("fall", 0.6), ("winter", 0.8)];
        let season = seasons.iter().find(|(name, _)| found[0].to_lowercase().starts_with(name));
        ("year", count(part("year").or(part("bare"))?)? + season.map_or(0.0, |season| season.1))
    };
    Some((found.get(0)?.as_str(), scale, value))
}

/// The years before an event and after it are one scale, such as `BBY/ABY`.
fn joined(scale: &str) -> String {
    match (scale, scale.strip_prefix(['A', 'B'])) {
        ("BC" | "BCE" | "AD" | "CE", _) => "BC/AD".to_owned(),
        (_, Some(event)) => format!("B{event}/A{event}"),
        _ => scale.to_owned(),
    }
}

/// A sentence's first date, as an [`Event`] has it.
pub(crate) struct Date {
    pub when: String,
    pub scale: String,
    pub value: f64,
}

pub(crate) fn date_in(sentence: &str) -> Option<Date> {
    let (when, scale, value) = date(sentence)?;
    Some(Date { when: when.to_owned(), scale: joined(scale), value })
}

pub(super) fn events(trail: &[Evidence]) -> Vec<Event> {
    let mut events = Vec::new();
    for (evidence, item) in trail.iter().enumerate().filter(|(_, item)| item.states_something()) {
        for bytes in sentences(&item.passage) {
            let quote = &item.passage[bytes.clone()];
            if let Some(Date { when, scale, value }) = date_in(quote)
                && !is_struck_out(&item.passage, &bytes)
            {
                events.push(Event { when, scale, value, quote: quote.to_owned(), evidence });
            }
        }
    }
    events.truncate(MOST_EVENTS);
    events.sort_by(|a, b| a.scale.cmp(&b.scale).then(a.value.total_cmp(&b.value)));
    events
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn before_and_after_are_one_scale() {
        assert_eq!(
            ["BCE", "AD", "BBY", "ABY", "3E"].map(joined),
            ["BC/AD", "BC/AD", "BBY/ABY", "BBY/ABY", "3E"]
        );
    }

    #[test]
    fn dates_are_read_with_their_scale() {
        for (sentence, expected) in [
            ("It fell two hundred thousand years ago.", Some(("ago", -200_000.0))),
            ("Three centuries ago it stood.", Some(("ago", -300.0))),
            ("Built in the year 412, it leans.", Some(("year", 412.0))),
            ("It burned in 300 BC.", Some(("BC", -300.0))),
            ("Crowned 3E 433.", Some(("3E", 433.0))),
            ("Day 9: no ships.", Some(("day", 9.0))),
            ("Cầu được xây năm 1802.", Some(("year", 1802.0))),
            ("We sail in 300 days.", None),
            ("Paid in 100,000 coins.", None),
        ] {
            assert_eq!(
                date(sentence).map(|(_, scale, value)| (scale, value)),
                expected,
                "{sentence}"
            );
        }
    }
}
