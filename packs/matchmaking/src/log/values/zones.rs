//! Time zones, as people write them after a time.

use chrono::{FixedOffset, LocalResult, NaiveDateTime, Offset, TimeDelta, TimeZone};
use chrono_tz::Tz;

/// Abbreviations with one usual meaning, and their hours from UTC.
#[rustfmt::skip]
const ABBREVIATIONS: [(&str, f32); 38] = [
    ("HST", -10.0), ("AKST", -9.0), ("AKDT", -8.0), ("PST", -8.0), ("PDT", -7.0), ("MST", -7.0), ("MDT", -6.0), ("CDT", -5.0),
    ("EST", -5.0), ("EDT", -4.0), ("BRT", -3.0), ("ART", -3.0), ("WET", 0.0), ("WEST", 1.0), ("BST", 1.0), ("CET", 1.0),
    ("MEZ", 1.0), ("CEST", 2.0), ("MESZ", 2.0), ("EET", 2.0), ("SAST", 2.0), ("EEST", 3.0), ("MSK", 3.0), ("ICT", 7.0),
    ("WIB", 7.0), ("HKT", 8.0), ("SGT", 8.0), ("PHT", 8.0), ("MYT", 8.0), ("AWST", 8.0), ("JST", 9.0), ("KST", 9.0), ("ACST", 9.5), ("AEST", 10.0),
    ("ACDT", 10.5), ("AEDT", 11.0), ("NZST", 12.0), ("NZDT", 13.0),
];
/// Each of these stands for several zones.
const AMBIGUOUS: [&str; 4] = ["CST", "IST", "AST", "GST"];
const NORTH_AMERICAN: [&str; 7] = ["PST", "PDT", "MST", "MDT", "CDT", "EST", "EDT"];

#[derive(Debug, Clone, Copy)]
pub(crate) enum Zone {
    /// Seconds ahead of UTC.
    Fixed(i32),
    /// A region, whose clocks may change in summer.
    Region(Tz),
}

impl Zone {
    pub(crate) const UTC: Self = Self::Fixed(0);

    /// An offset, an abbreviation or a region's name. In `+01:00[Europe/Berlin]` the offset decides.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let text = text.trim_matches(['(', ')', '[', ']', ' ']);
        let offset = text.trim_start_matches("UTC").trim_start_matches("GMT").trim_start();
        let offset =
            offset.split(['[', '(', ' ']).next().unwrap_or_default().trim_end_matches("UTC");
        match offset {
            "" | "Z" | "z" => Some(Self::UTC),
            _ if offset.starts_with(char::is_alphabetic) => Self::named(text),
            hours if hours.len() <= 3 => {
                let hours = hours.parse::<i8>().ok().filter(|hours| hours.abs_diff(0) <= 14)?;
                Some(Self::Fixed(i32::from(hours) * 3_600))
            }
            // As in `+5:30`.
            short if short.find(':') == Some(2) && short.is_ascii() => {
                Self::parse(&format!("{}0{}", &short[..1], &short[1..]))
            }
            _ => Some(Self::Fixed(offset.parse::<FixedOffset>().ok()?.local_minus_utc())),
        }
    }

    fn named(name: &str) -> Option<Self> {
        if let Some((_, hours)) =
            ABBREVIATIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))
        {
            return Some(Self::Fixed((hours * 3_600.0) as i32));
        }
        // Windows says "Standard" all the year round.
        let area = name.trim_end_matches(" Time").trim_end_matches(" Standard");
        let region = match area.trim_end_matches(" Daylight") {
            "ET" | "Eastern" => "America/New_York",
            "CT" | "Central" => "America/Chicago",
            "MT" | "Mountain" => "America/Denver",
            "PT" | "Pacific" => "America/Los_Angeles",
            "Central European" | "Central European Summer" => "Europe/Berlin",
            _ => name,
        };
        region.parse().ok().map(Self::Region)
    }

    /// Unix milliseconds. Of an hour that the clocks show twice it takes the first.
    pub(crate) fn millis(self, local: NaiveDateTime) -> i64 {
        let ahead = match self {
            Self::Fixed(seconds) => seconds,
            Self::Region(region) => match region.offset_from_local_datetime(&local) {
                LocalResult::Single(offset) | LocalResult::Ambiguous(offset, _) => {
                    offset.fix().local_minus_utc()
                }
                // The clocks skipped this hour, so it is read by the day before.
                LocalResult::None => region
                    .offset_from_utc_datetime(&(local - TimeDelta::days(1)))
                    .fix()
                    .local_minus_utc(),
            },
        };
        local.and_utc().timestamp_millis() - i64::from(ahead) * 1_000
    }
}

/// Whether a time ends in an abbreviation that stands for several zones.
pub(crate) fn is_ambiguous(text: &str) -> bool {
    text.split([' ', '(', ')']).any(|word| AMBIGUOUS.contains(&word))
}

/// Whether what follows a time could name a zone.
pub(crate) fn is_a_name(text: &str) -> bool {
    let name = text.trim_matches(['(', ')']);
    name.len() > 2 && name.starts_with(char::is_uppercase) && !name.contains(char::is_numeric)
}

/// What `CST` means in a column that also has other North American zones.
pub(crate) fn central_among<'a>(mut times: impl Iterator<Item = &'a str>) -> Option<Zone> {
    let is_american = |time: &str| time.split(' ').any(|word| NORTH_AMERICAN.contains(&word));
    times.any(is_american).then_some(Zone::Fixed(-6 * 3_600))
}
