//! How large a file is once it is unpacked.

use std::fs::File;
use std::io::{self, Read, Seek};

use crate::archive::{self, Archive, Budget};
use crate::table::parquet;
use crate::{Compression, FileRange};

/// More layers of archives and compression than any reader opens.
const MAX_LAYERS: usize = 10;
const MAX_ENTRIES: u64 = 1_000_000;
const OPENING_BYTES: u64 = 512;

/// The bytes that a file holds under all its layers of gzip, zstd, bzip2, zip, tar and Parquet, up to `at_most`.
///
/// It is never less than the file's own size, or `at_most`. What is damaged counts as far as it can be read.
/// It blocks, and leaves the file at its start.
pub fn unpacked_bytes(mut file: &File, at_most: u64) -> u64 {
    let Ok(bytes) = file.try_clone().and_then(FileRange::new) else {
        return file.metadata().map_or(0, |about| about.len().min(at_most));
    };
    let own_size = bytes.size();
    let budget = Budget::new(MAX_ENTRIES, u64::MAX);
    let mut counter = Counter { total: 0, at_most, budget: &budget };
    if own_size < at_most {
        // An error only ends the count. The file's reader reports it.
        let _ = counter.file(bytes, 0);
    }
    let _ = file.rewind();
    counter.total.max(own_size).min(at_most)
}

/// What a file's first bytes say that it is.
enum Layer {
    Compressed(Compression),
    Archive(Archive),
    Parquet,
    Plain,
}

impl Layer {
    fn of(opening: &[u8], depth: usize) -> Self {
        match (Compression::of_opening(opening), Archive::of_opening(opening)) {
            _ if depth >= MAX_LAYERS => Self::Plain,
            (Some(compression), _) => Self::Compressed(compression),
            (_, Some(archive)) => Self::Archive(archive),
            _ if opening.starts_with(b"PAR1") => Self::Parquet,
            _ => Self::Plain,
        }
    }
}

struct Counter<'a> {
    total: u64,
    at_most: u64,
    budget: &'a Budget,
}

impl Counter<'_> {
    fn room(&self) -> u64 {
        self.at_most.saturating_sub(self.total)
    }

    fn add(&mut self, bytes: u64) {
        self.total = self.total.saturating_add(bytes);
    }

    fn file(&mut self, mut bytes: FileRange, depth: usize) -> io::Result<()> {
        let budget = self.budget;
        match Layer::of(&opening(&mut bytes.clone())?, depth) {
            Layer::Plain => self.add(bytes.size()),
            Layer::Parquet => self.add(parquet::unpacked_bytes(&bytes).unwrap_or(bytes.size())),
            Layer::Archive(Archive::Zip) => {
                archive::walk_zip(bytes, budget, &mut |_, entry| self.entry(entry, depth))?;
            }
            Layer::Compressed(_) | Layer::Archive(Archive::Tar) => {
                self.stream(&mut bytes, depth)?
            }
        }
        Ok(())
    }

    fn stream(&mut self, rest: &mut dyn Read, depth: usize) -> io::Result<()> {
        let opening = opening(rest)?;
        let mut bytes = opening.as_slice().chain(rest);
        let budget = self.budget;
        match Layer::of(&opening, depth) {
            Layer::Plain => self.copy(&mut bytes, &mut io::sink()),
            Layer::Compressed(compression) => {
                self.stream(&mut compression.unpack(bytes), depth + 1)
            }
            Layer::Archive(Archive::Tar) => {
                Archive::Tar.walk(&mut bytes, budget, &mut |_, entry| self.entry(entry, depth))
            }
            Layer::Archive(Archive::Zip) | Layer::Parquet => self.copied_file(&mut bytes, depth),
        }
    }

    /// A damaged entry must not hide those after it, so only a full count ends the walk.
    fn entry(&mut self, entry: &mut dyn Read, depth: usize) -> io::Result<()> {
        let _ = self.stream(entry, depth + 1);
        if self.room() == 0 { Err(io::ErrorKind::QuotaExceeded.into()) } else { Ok(()) }
    }

    /// For the formats whose table of contents is at their end.
    fn copied_file(&mut self, bytes: &mut dyn Read, depth: usize) -> io::Result<()> {
        let before = self.total;
        let mut copy = tempfile::tempfile()?;
        self.copy(bytes, &mut copy)?;
        if self.room() == 0 {
            return Ok(());
        }
        let with_copy = std::mem::replace(&mut self.total, before);
        let outcome = self.file(FileRange::new(copy)?, depth);
        self.total = self.total.max(with_copy);
        outcome
    }

    /// Counts as it goes, so that the bytes before any damage count too.
    fn copy(&mut self, bytes: &mut dyn Read, out: &mut dyn io::Write) -> io::Result<()> {
        let room = self.room();
        let mut limited = bytes.take(room);
        let outcome = io::copy(&mut limited, out);
        self.add(room - limited.limit());
        outcome.map(drop)
    }
}

fn opening(bytes: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut opening = Vec::new();
    bytes.take(OPENING_BYTES).read_to_end(&mut opening)?;
    Ok(opening)
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Write};
    use std::sync::Arc;

    use ::parquet::basic::Compression as Codec;
    use ::parquet::data_type::{ByteArray, ByteArrayType};
    use ::parquet::file::properties::WriterProperties;
    use ::parquet::file::writer::SerializedFileWriter;
    use ::parquet::schema::parser::parse_message_type;

    use super::*;

    const SIZE: u64 = 200_000;

    fn text() -> Vec<u8> {
        vec![b'a'; SIZE as usize]
    }

    fn packed(mut encoder: impl Read) -> Vec<u8> {
        let mut packed = Vec::new();
        encoder.read_to_end(&mut packed).unwrap();
        packed
    }

    fn gzip(bytes: &[u8]) -> Vec<u8> {
        packed(flate2::read::GzEncoder::new(bytes, flate2::Compression::fast()))
    }

    fn zip(bytes: &[u8]) -> Vec<u8> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file("a", zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
        zip.finish().unwrap().into_inner()
    }

    fn tar(files: &[&[u8]]) -> Vec<u8> {
        let mut tar = tar::Builder::new(Vec::new());
        for bytes in files {
            let mut header = tar::Header::new_gnu();
            header.set_size(bytes.len() as u64);
            tar.append_data(&mut header, "a", *bytes).unwrap();
        }
        tar.into_inner().unwrap()
    }

    fn parquet_of(value: Vec<u8>) -> Vec<u8> {
        let schema = Arc::new(parse_message_type("message m { required binary a; }").unwrap());
        let options = Arc::new(WriterProperties::builder().set_compression(Codec::SNAPPY).build());
        let mut file = SerializedFileWriter::new(Vec::new(), schema, options).unwrap();
        let mut group = file.next_row_group().unwrap();
        let mut column = group.next_column().unwrap().unwrap();
        column.typed::<ByteArrayType>().write_batch(&[ByteArray::from(value)], None, None).unwrap();
        column.close().unwrap();
        group.close().unwrap();
        file.into_inner().unwrap()
    }

    fn count(bytes: &[u8], at_most: u64) -> u64 {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(bytes).unwrap();
        let count = unpacked_bytes(&file, at_most);
        assert_eq!(file.stream_position().unwrap(), 0);
        count
    }

    #[test]
    fn every_layer_is_unpacked_up_to_the_limit() {
        let text = text();
        let zstd = zstd::encode_all(&text[..], 1).unwrap();
        let bzip2 = packed(bzip2::read::BzEncoder::new(&text[..], bzip2::Compression::fast()));
        let nested = gzip(&tar(&[&zip(&gzip(&text))]));
        for bytes in [&text, &gzip(&text), &zstd, &bzip2, &zip(&text), &nested] {
            assert_eq!([count(bytes, u64::MAX), count(bytes, 50_000)], [SIZE, 50_000]);
        }
        assert_eq!(count(&tar(&[&zstd, &bzip2]), u64::MAX), 2 * SIZE);
    }

    #[test]
    fn parquet_counts_by_its_stated_sizes() {
        let parquet = parquet_of(text());
        assert!((parquet.len() as u64) < SIZE / 2);
        for bytes in [&parquet, &tar(&[&parquet])] {
            assert!((SIZE..SIZE + 1_000).contains(&count(bytes, u64::MAX)));
        }
    }

    #[test]
    fn damage_counts_as_far_as_it_reads_and_hides_nothing() {
        let whole = gzip(&text());
        let cut = &whole[..whole.len() / 2];
        assert!((SIZE / 4..SIZE).contains(&count(cut, u64::MAX)));
        assert!(count(&tar(&[cut, &whole]), u64::MAX) > SIZE);
        assert_eq!([count(b"PAR1 cut", 99), count(b"PK\x03\x04", 99), count(b"", 99)], [8, 4, 0]);
    }
}
