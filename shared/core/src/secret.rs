//! Text that must stay out of logs and errors.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

const MASK: &str = "***";

/// A token, or URLs that may hold passwords. It prints and serialises masked.
#[derive(Clone, PartialEq, Eq, Deserialize)]
#[serde(transparent)]
pub struct Secret(String);

impl Secret {
    /// The real text. Never log it.
    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl From<String> for Secret {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl fmt::Display for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((scheme, rest)) =
            self.0.split_once("://").filter(|(scheme, _)| !scheme.contains('@'))
        else {
            return formatter.write_str(MASK);
        };
        // Cut at the last @, not where a parser would: a password with an unescaped / or # is still a password.
        let (mask, address) =
            rest.rsplit_once('@').map_or(("", rest), |(_, address)| ("***@", address));
        write!(
            formatter,
            "{scheme}://{mask}{}",
            address.split(['?', '#']).next().unwrap_or_default()
        )
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl Serialize for Secret {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_address_shows() {
        let shown = |text: &str| Secret::from(text.to_owned()).to_string();
        assert_eq!(shown("hunter2"), "***");
        assert_eq!(shown("redis://cache:6379/0"), "redis://cache:6379/0");
        assert_eq!(shown("redis://:hun/ter#2@cache:6379"), "redis://***@cache:6379");
        assert_eq!(shown("redis+unix:///run/redis?pass=hunter2"), "redis+unix:///run/redis");
        assert_eq!(shown("nats://me:hunter2@a:1,nats://me:hunter2@b:1"), "nats://***@b:1");
    }
}
