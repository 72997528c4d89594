//! The cipher solver as a tool.

use questline_ciphers::{Decoded, Request, decode};
use questline_core::tool::{Tool, ToolError};

pub(crate) struct CipherDecode;

impl Tool for CipherDecode {
    type Input = Request;
    type Output = Decoded;

    const NAME: &'static str = "cipher_decode";
    const DESCRIPTION: &'static str = "Finds and removes up to three layers of classical ciphers and encodings, with or without a key.";

    fn call(&self, request: Request) -> Result<Decoded, ToolError> {
        decode(&request)
            .map_err(|error| ToolError::Invalid(format!("tool[{}].input: {error}", Self::NAME)))
    }
}
