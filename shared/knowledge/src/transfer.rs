//! Copies stored additions as they are, so that a version keeps its name in another store.

use crate::base::{HEAD, addition_key, last_addition, name_of};
use crate::{KnowledgeBase, KnowledgeBaseError};

/// One addition, as its store holds it.
#[non_exhaustive]
pub struct StoredAddition {
    /// A hash of its bytes.
    pub name: String,
    /// What [`KnowledgeBase::keep_addition`] takes.
    pub bytes: Vec<u8>,
    /// The version that it was added to.
    pub earlier_version: String,
}

impl KnowledgeBase {
    /// The addition that made this version. `None` when it has only the built-in entries.
    pub async fn addition_of(
        &self,
        version: &str,
    ) -> Result<Option<StoredAddition>, KnowledgeBaseError> {
        let Some(name) = last_addition(version) else { return Ok(None) };
        let (bytes, addition) = self.stored_addition(name, version).await?;
        let earlier_version = self.version_with(addition.parent.as_deref());
        Ok(Some(StoredAddition { name: name.to_owned(), bytes, earlier_version }))
    }

    /// Stores another store's addition. The newest version stays as it is.
    pub async fn keep_addition(&self, bytes: &[u8]) -> Result<(), KnowledgeBaseError> {
        Ok(self.key_values()?.put(&addition_key(&name_of(bytes)), bytes, None).await?)
    }

    /// Makes this version the newest, if nothing has been added here yet.
    pub async fn start_from(&self, version: &str) -> Result<(), KnowledgeBaseError> {
        let Some(name) = last_addition(version) else { return Ok(()) };
        let key_values = self.key_values()?;
        if key_values.get(HEAD).await?.is_none() {
            // The newest version must be one that can be read.
            self.at(version).await?;
            key_values.swap(HEAD, None, name.as_bytes()).await?;
        }
        Ok(())
    }
}
