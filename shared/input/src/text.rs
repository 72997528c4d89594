//! Bytes to text. A byte order mark is always honoured and removed; with none, the text is UTF-8.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

/// Why bytes did not become text.
#[derive(Debug, thiserror::Error)]
pub enum TextError {
    /// The bytes could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// There are more bytes than the caller allows.
    #[error("it is larger than the limit of {max_bytes} bytes")]
    TooLarge {
        /// The caller's limit.
        max_bytes: u64,
    },
    /// The bytes are binary, or in another encoding.
    #[error("it is not UTF-8 text; save it as UTF-8")]
    NotText {
        /// The first line that is not text, from 1.
        line: usize,
    },
}

/// A character encoding that a user or a server has named.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Encoding {
    /// The encoding with a label such as `windows-1252` or `utf-16le`.
    pub fn named(label: &str) -> Option<Self> {
        encoding_rs::Encoding::for_label(label.as_bytes()).map(Self)
    }
}

/// Decodes a whole text, and refuses what is malformed or holds a zero.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, TextError> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed || text.contains('\0') {
        let before = text.split(['\0', char::REPLACEMENT_CHARACTER]).next().unwrap_or_default();
        return Err(TextError::NotText { line: before.matches('\n').count() + 1 });
    }
    Ok(text)
}

/// Decodes as a browser does: what is malformed becomes U+FFFD.
pub fn decode_lossy(bytes: &[u8], encoding: Option<Encoding>) -> Cow<'_, str> {
    let encoding = encoding.map_or(encoding_rs::UTF_8, |named| named.0);
    encoding.decode(bytes).0
}

/// Reads and decodes a file of at most `max_bytes`.
pub fn read_file(path: &Path, max_bytes: u64) -> Result<String, TextError> {
    let mut bytes = Vec::new();
    File::open(path)?.take(max_bytes + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > max_bytes {
        return Err(TextError::TooLarge { max_bytes });
    }
    Ok(decode(&bytes)?.into_owned())
}

/// A stream as UTF-8. What is UTF-8 already passes through unchecked, so that the reader can say where it is bad.
pub fn stream(bytes: impl Read, encoding: Option<Encoding>) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .encoding(encoding.map(|named| named.0))
        .bom_override(true)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes)
}

/// Each line of a stream as soon as it arrives, without its ending.
///
/// A line that is not UTF-8 is an error, and the lines after it still come. Any other error is the last item.
pub fn lines(bytes: impl Read, max_line_bytes: u64) -> impl Iterator<Item = io::Result<String>> {
    let mut text = BufReader::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes));
    let mut is_over = false;
    std::iter::from_fn(move || {
        if is_over {
            return None;
        }
        let mut line = String::new();
        match text.by_ref().take(max_line_bytes).read_line(&mut line) {
            Ok(0) => None,
            Ok(size) if size as u64 == max_line_bytes => {
                is_over = true;
                let problem = format!("it is over the limit of {max_line_bytes} bytes");
                Some(Err(io::Error::other(problem)))
            }
            Ok(_) => Some(Ok(line.trim_end_matches(['\r', '\n']).to_owned())),
            Err(error) => {
                is_over = error.kind() != io::ErrorKind::InvalidData;
                Some(Err(error))
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_order_mark_chooses_the_encoding() {
        for bytes in [&b"h\xc3\xa9"[..], b"\xef\xbb\xbfh\xc3\xa9", b"\xff\xfeh\0\xe9\0"] {
            assert_eq!(decode(bytes).unwrap(), "hé");
            assert_eq!(io::read_to_string(stream(bytes, None)).unwrap(), "hé");
        }
    }

    #[test]
    fn bad_bytes_are_refused_with_their_line() {
        assert!(matches!(decode(b"one\ntw\xe9"), Err(TextError::NotText { line: 2 })));
        assert_eq!(decode_lossy(b"tw\xe9", Encoding::named("windows-1252")), "twé");
    }

    #[test]
    fn lines_go_on_after_bad_text_and_stop_at_the_limit() {
        let read = lines(&b"a\r\n\xff\nb\nfar too long\nc\n"[..], 8);
        let read: Vec<_> = read.map(Result::ok).collect();
        assert_eq!(read, [Some("a".to_owned()), None, Some("b".to_owned()), None]);
    }
}
