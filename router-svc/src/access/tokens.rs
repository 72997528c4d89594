//! The tokens that a router takes.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use questline_api::{Identity, Role};
use questline_core::id::ContentHash;
use questline_messages::language::composed;
use serde::{Deserialize, Serialize};

use crate::titles::Authority;

/// A change to the file of tokens takes effect within this time.
const REREAD_AFTER: Duration = Duration::from_secs(2);
const MAX_FILE_BYTES: u64 = 4 << 20;

/// The content of the file that `tokens_file` names.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TokensFile {
    /// Each has a name of its own.
    pub tokens: Vec<NamedToken>,
}

/// A token with a name and a role.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NamedToken {
    /// What the log of changes calls it.
    pub name: String,
    /// What it may do.
    pub role: Role,
    /// The only titles that it may see and change. With none, it has all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub titles: Option<Vec<String>>,
    /// The most that it may upload in one UTC day.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_bytes_a_day: Option<u64>,
    /// The BLAKE3 hash of the token. The token itself is kept nowhere.
    pub hash: ContentHash,
}

impl TokensFile {
    /// Fails with what is wrong with the file.
    pub fn read(path: &Path) -> Result<Self, String> {
        let in_file = |problem: &dyn std::fmt::Display| format!("{}: {problem}", path.display());
        let text = questline_input::text::read_file(path, MAX_FILE_BYTES)
            .map_err(|error| in_file(&error))?;
        let mut file: Self =
            serde_saphyr::from_str(&text).map_err(|error| in_file(&error.without_snippet()))?;
        for (place, token) in file.tokens.iter().enumerate() {
            let is_twin = |other: &NamedToken| other.name == token.name || other.hash == token.hash;
            if file.tokens[..place].iter().any(is_twin) {
                return Err(in_file(&format_args!("the token {:?} is listed twice", token.name)));
            }
        }
        for title in file.tokens.iter_mut().flat_map(|token| token.titles.iter_mut().flatten()) {
            *title = composed(title);
        }
        Ok(file)
    }
}

/// Whoever made a request.
#[derive(Debug, Clone)]
pub(crate) struct Caller {
    pub identity: Identity,
    pub max_bytes_a_day: Option<u64>,
    /// It has a token from the file of named tokens.
    pub is_named: bool,
    /// It is a command on the router's own machine.
    pub is_operator: bool,
}

impl Caller {
    fn admin(name: String, has_token: bool) -> Self {
        let identity = Identity { name, role: Role::Admin, titles: None, has_token };
        Self { identity, max_bytes_a_day: None, is_named: false, is_operator: false }
    }

    pub(crate) fn is_limited(&self) -> bool {
        self.identity.titles.is_some()
    }

    /// A token that is limited to titles sees nothing that has no title.
    pub(crate) fn may_see(&self, title: Option<&str>) -> bool {
        let Some(own) = &self.identity.titles else { return true };
        own.iter().any(|own| Some(own.as_str()) == title)
    }

    pub(crate) fn authority(&self) -> Authority {
        match (self.is_operator, self.is_limited()) {
            (true, _) => Authority::Operator,
            (false, false) => Authority::AllTitles,
            (false, true) => Authority::OwnTitles,
        }
    }
}

/// When the tokens file was last read, and what it held.
type LastRead = (Instant, Arc<TokensFile>);

/// Tells who a token is.
pub struct Access {
    /// The tokens of the setting `token`. Each is an admin's.
    unnamed: Vec<blake3::Hash>,
    file: Option<(PathBuf, Mutex<LastRead>)>,
    is_operator: bool,
}

impl Access {
    /// With no token and no file, every caller is an admin.
    pub fn new(tokens: &[&str], file: Option<&Path>) -> Result<Self, String> {
        let unnamed = tokens.iter().map(|token| blake3::hash(token.as_bytes())).collect();
        let named = file.map(TokensFile::read).transpose()?;
        let named = named.map(|named| Mutex::new((Instant::now(), Arc::new(named))));
        Ok(Self { unnamed, file: file.map(Path::to_owned).zip(named), is_operator: false })
    }

    /// For routes that only this process calls. Their caller may name any path of this machine.
    pub fn operator() -> Self {
        Self { unnamed: Vec::new(), file: None, is_operator: true }
    }

    /// Whether it asks for no token.
    pub fn is_open(&self) -> bool {
        self.unnamed.is_empty() && self.file.is_none()
    }

    /// `None` when the token is missing or wrong.
    pub(crate) fn caller(&self, token: Option<&str>) -> Option<Caller> {
        if self.is_open() {
            let name = if self.is_operator { "this machine" } else { "anonymous" };
            return Some(Caller {
                is_operator: self.is_operator,
                ..Caller::admin(name.to_owned(), false)
            });
        }
        // Only hashes are compared, so the time that it takes says nothing of a token.
        let hash = blake3::hash(token?.as_bytes());
        if let Some(place) = self.unnamed.iter().position(|known| *known == hash) {
            return Some(Caller::admin(format!("shared token {}", place + 1), true));
        }
        let hash = ContentHash::from(hash);
        let named = self.named()?;
        let NamedToken { name, role, titles, max_bytes_a_day, .. } =
            named.tokens.iter().find(|token| token.hash == hash)?.clone();
        let identity = Identity { name, role, titles, has_token: true };
        Some(Caller { identity, max_bytes_a_day, is_named: true, is_operator: false })
    }

    fn named(&self) -> Option<Arc<TokensFile>> {
        let (path, latest) = self.file.as_ref()?;
        let (read_at, tokens) = &mut *latest.lock().unwrap_or_else(PoisonError::into_inner);
        if read_at.elapsed() >= REREAD_AFTER {
            *read_at = Instant::now();
            // The broken edit may have been meant to revoke a token, so none of the file's is taken.
            *tokens = Arc::new(TokensFile::read(path).unwrap_or_else(|error| {
                tracing::error!(error, "no named token is taken until the file is mended");
                TokensFile::default()
            }));
        }
        Some(tokens.clone())
    }
}
