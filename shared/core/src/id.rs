//! Identifiers. Each is checked when it is made, so any of them is safe in a subject, key or path.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Text that is not an identifier of the kind wanted.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{text:?} is not {expected}")]
pub struct BadId {
    text: String,
    expected: &'static str,
}

macro_rules! checked_text {
    ($(#[$doc:meta])* $name:ident, $expected:literal, $is_valid:expr) => {
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
        #[serde(try_from = "String")]
        pub struct $name(String);

        impl $name {
            /// The identifier as text.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl TryFrom<String> for $name {
            type Error = BadId;

            fn try_from(text: String) -> Result<Self, BadId> {
                let is_valid: fn(&str) -> bool = $is_valid;
                if is_valid(&text) {
                    return Ok(Self(text));
                }
                Err(BadId { text: text.chars().take(80).collect(), expected: $expected })
            }
        }

        impl FromStr for $name {
            type Err = BadId;

            fn from_str(text: &str) -> Result<Self, BadId> {
                text.to_owned().try_into()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.pad(&self.0)
            }
        }
    };
}

checked_text!(
    /// Names a run: 32 hex digits, of which the first is its shard.
    RunId, "a run id (32 hex digits)", |text| is_hex(text, 32)
);
checked_text!(
    /// The BLAKE3 hash of some bytes, in hex.
    ContentHash, "a BLAKE3 hash (64 hex digits)", |text| is_hex(text, 64)
);
checked_text!(
    /// Names a skill as `PACK/SKILL`.
    SkillId, "PACK/SKILL (lower-case letters, digits and hyphens)",
    |text| text.split_once('/').is_some_and(|(pack, skill)| is_name(pack) && is_name(skill))
);
checked_text!(
    /// A W3C trace context.
    Traceparent, "a W3C traceparent",
    |text| matches!(
        text.split('-').collect::<Vec<_>>()[..],
        ["00", trace, span, flags] if is_hex(trace, 32) && is_hex(span, 16) && is_hex(flags, 2)
    )
);

fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

fn is_name(text: &str) -> bool {
    (1..=64).contains(&text.len())
        && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'z' | b'-'))
}

impl RunId {
    /// How many groups the store divides runs into.
    pub const SHARDS: usize = 16;

    /// The same key always names the same run. A batch's runs share a shard, where its window is counted.
    pub fn for_key(idempotency_key: &str, batch: Option<&str>) -> Self {
        let own = blake3::hash(idempotency_key.as_bytes()).to_hex();
        let shard = batch.map_or(own, |batch| blake3::hash(batch.as_bytes()).to_hex());
        Self([&shard[..1], &own[1..32]].concat())
    }

    /// The run's group in the store.
    pub fn shard(&self) -> usize {
        self.0.chars().next().and_then(|digit| digit.to_digit(16)).unwrap_or_default() as usize
    }
}

impl ContentHash {
    /// The hash of these bytes.
    pub fn of(bytes: &[u8]) -> Self {
        blake3::hash(bytes).into()
    }
}

impl From<blake3::Hash> for ContentHash {
    fn from(hash: blake3::Hash) -> Self {
        Self(hash.to_hex().to_string())
    }
}

impl SkillId {
    /// Checks both names.
    pub fn new(pack: &str, skill: &str) -> Result<Self, BadId> {
        format!("{pack}/{skill}").try_into()
    }

    /// Where its steps are published.
    pub fn subject(&self) -> String {
        format!("questline.step.{}.{}", self.pack(), self.skill())
    }

    /// The part before the slash.
    pub fn pack(&self) -> &str {
        self.0.split_once('/').unwrap_or_default().0
    }

    /// The part after the slash.
    pub fn skill(&self) -> &str {
        self.0.split_once('/').unwrap_or_default().1
    }
}

impl Traceparent {
    /// A sampled context with these ids.
    pub fn new(trace_id: u128, span_id: u64) -> Self {
        Self(format!("00-{trace_id:032x}-{span_id:016x}-01"))
    }

    /// The trace's 32 hex digits.
    pub fn trace_id(&self) -> &str {
        &self.0[3..35]
    }

    pub(crate) fn span_id(&self) -> &str {
        &self.0[36..52]
    }

    pub(crate) fn is_sampled(&self) -> bool {
        u8::from_str_radix(&self.0[53..], 16).is_ok_and(|flags| flags & 1 == 1)
    }
}

/// Bytes kept outside a message, named by their content.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct BlobRef {
    /// The hash of the bytes.
    pub hash: ContentHash,
    /// In bytes.
    pub size: u64,
}

impl BlobRef {
    /// Names these bytes.
    pub fn of(bytes: &[u8]) -> Self {
        Self { hash: ContentHash::of(bytes), size: bytes.len() as u64 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_key_gives_a_plain_run_id() {
        for key in ["", "a.b.>", "{x}*", "../../etc", "tiếng Việt\r\n"] {
            let id = RunId::for_key(key, None);
            assert_eq!(id.as_str().parse(), Ok(id.clone()));
            assert_eq!(id, RunId::for_key(key, None));
        }
    }

    #[test]
    fn a_batch_keeps_to_one_shard() {
        let shard = |key| RunId::for_key(key, Some("night")).shard();
        assert!(["b", "c", "d", "e"].into_iter().all(|key| shard(key) == shard("a")));
    }

    #[test]
    fn wildcards_and_separators_are_refused() {
        for text in ["pack/*", "pack/a.b", "pack", "pack/a/b", "/a", "Pack/a"] {
            assert!(text.parse::<SkillId>().is_err(), "{text}");
        }
        assert!(serde_json::from_str::<RunId>("\">\"").is_err());
        assert!("00-zz-00-01".parse::<Traceparent>().is_err());
    }
}
