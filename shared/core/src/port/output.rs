//! A step's output as the store holds it, and what it refers to.

use serde::{Deserialize, Serialize};

use crate::id::ContentHash;
use crate::message::encode;
use crate::outcome::StoredOutput;

/// The output's JSON, with the key under which the step cache may hold a copy.
pub fn encode_output(stored: &StoredOutput, cache_key: Option<&ContentHash>) -> Vec<u8> {
    #[derive(Serialize)]
    struct Noted<'a> {
        #[serde(flatten)]
        stored: &'a StoredOutput,
        #[serde(skip_serializing_if = "Option::is_none")]
        cache_key: Option<&'a ContentHash>,
    }
    encode(&Noted { stored, cache_key })
}

/// The cache key that [`encode_output`] noted.
pub fn cache_key_of(output: &[u8]) -> Option<ContentHash> {
    #[derive(Deserialize)]
    struct Note {
        cache_key: Option<ContentHash>,
    }
    serde_json::from_slice::<Note>(output).ok()?.cache_key
}

/// The blobs that an encoded output refers to.
pub fn blobs_of(output: &[u8]) -> Vec<ContentHash> {
    // Most outputs refer to none, and need no parsing.
    if !str::from_utf8(output).is_ok_and(|json| json.contains("\"blob\":")) {
        return Vec::new();
    }
    let Ok(stored) = serde_json::from_slice::<StoredOutput>(output) else { return Vec::new() };
    stored.blobs().into_iter().map(|blob| blob.hash).collect()
}
