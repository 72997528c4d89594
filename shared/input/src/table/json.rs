//! JSON and JSON Lines, one record at a time.

use std::cell::Cell;
use std::io::{self, BufReader, Read};
use std::ops::ControlFlow;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::fault::Fault;
use super::text_file::TextFile;
use crate::{MAX_RECORD_VALUES, count_values};

const MAX_RECORD_MIB: u64 = 32;

/// Takes each record in turn, with its number.
pub type VisitRecord<'a> = &'a mut dyn FnMut(u64, &Value) -> Result<ControlFlow<()>, Fault>;

/// Given an object's fields so far and its next key, says whether a list there holds the records.
pub type ListsRecords = fn(&Map<String, Value>, &str) -> bool;

/// Whether a text starts as an object or a list of objects does.
pub fn is_json(opening: &str) -> bool {
    let mut marks = opening.chars().filter(|mark| !mark.is_whitespace());
    matches!(
        (marks.next(), marks.next()),
        (Some('{'), _) | (Some('['), Some('{' | '[' | ']') | None)
    )
}

/// Visits each record of a file: those in a row, those in a list, or those in a list that an object wraps.
pub fn scan(
    text: &TextFile,
    lists_records: ListsRecords,
    visit: VisitRecord<'_>,
) -> Result<(), Fault> {
    let record_bytes = Cell::new(0);
    let record_values = Cell::new(0);
    let text = text.read(&record_bytes, MAX_RECORD_MIB);
    let counted = CountedValues { text, record_values: &record_values };
    let mut json = serde_json::Deserializer::from_reader(BufReader::new(counted));
    let mut records = Records {
        visit,
        lists_records,
        record_bytes: &record_bytes,
        record_values: &record_values,
        count: 0,
        outcome: None,
    };
    // `end` fails while there is another document to read.
    loop {
        let error = match json.end() {
            Ok(()) => return Ok(()),
            Err(error) if error.is_io() => error,
            Err(_) => match (&mut records).deserialize(&mut json) {
                Ok(()) => continue,
                Err(error) => error,
            },
        };
        return records.outcome.unwrap_or_else(|| match error.is_io() {
            true => Err(io::Error::from(error).into()),
            false => Err(Fault::at(error.line() as u64, format!("the JSON is not valid: {error}"))),
        });
    }
}

/// Fails once one record has too many values. The caller zeroes the count after each record.
struct CountedValues<'a, R> {
    text: R,
    record_values: &'a Cell<u64>,
}

impl<R: Read> Read for CountedValues<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.record_values.get() > MAX_RECORD_VALUES {
            let cause = format!("a record is over the limit of {MAX_RECORD_VALUES} values");
            return Err(io::Error::new(io::ErrorKind::QuotaExceeded, cause));
        }
        let size = self.text.read(buffer)?;
        self.record_values.update(|values| values + count_values(&buffer[..size]));
        Ok(size)
    }
}

struct Records<'a> {
    visit: VisitRecord<'a>,
    lists_records: ListsRecords,
    record_bytes: &'a Cell<u64>,
    record_values: &'a Cell<u64>,
    count: u64,
    /// Set when the visitor, and not the JSON, ended the scan.
    outcome: Option<Result<(), Fault>>,
}

impl Records<'_> {
    fn take<E: de::Error>(&mut self, record: &Value) -> Result<(), E> {
        self.count += 1;
        self.record_bytes.set(0);
        self.record_values.set(0);
        match (self.visit)(self.count, record) {
            Ok(ControlFlow::Continue(())) => Ok(()),
            outcome => {
                self.outcome = Some(outcome.map(drop));
                Err(E::custom("stopped"))
            }
        }
    }
}

impl<'de> DeserializeSeed<'de> for &mut Records<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Records<'_> {
    type Value = ();

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("an object, or a list of objects")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while let Some(record) = list.next_element()? {
            self.take(&record)?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        let mut record = Map::new();
        let mut is_wrapper = false;
        while let Some(key) = fields.next_key::<String>()? {
            if (self.lists_records)(&record, &key) {
                match fields.next_value_seed(MaybeList(self))? {
                    Some(value) => _ = record.insert(key, value),
                    None => is_wrapper = true,
                }
            } else {
                record.insert(key, fields.next_value()?);
            }
        }
        if is_wrapper { Ok(()) } else { self.take(&record.into()) }
    }
}

/// Streams a list as records, and hands back any other value.
struct MaybeList<'a, 'b>(&'a mut Records<'b>);

impl<'de> DeserializeSeed<'de> for MaybeList<'_, '_> {
    type Value = Option<Value>;

    fn deserialize<D: de::Deserializer<'de>>(self, json: D) -> Result<Self::Value, D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for MaybeList<'_, '_> {
    type Value = Option<Value>;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a list of objects")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        self.0.visit_seq(list).map(|()| None)
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Self::Value, A::Error> {
        de::Deserialize::deserialize(de::value::MapAccessDeserializer::new(fields)).map(Some)
    }

    fn visit_u64<E>(self, count: u64) -> Result<Self::Value, E> {
        Ok(Some(count.into()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
        Ok(Some(number.into()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
        Ok(Some(number.into()))
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Self::Value, E> {
        Ok(Some(flag.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Some(text.into()))
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Some(Value::Null))
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;
    use crate::FileRange;

    fn scan_text(json: &str) -> Result<(), Fault> {
        let mut file = tempfile::tempfile()?;
        file.write_all(json.as_bytes())?;
        let text = TextFile { bytes: FileRange::new(file)?, compression: None, encoding: None };
        scan(&text, |_, _| false, &mut |_, _| Ok(ControlFlow::Continue(())))
    }

    #[test]
    fn the_limit_on_values_is_for_each_record() {
        let commas = ",".repeat(1_100_000);
        scan_text(&format!(r#"[{{"a":"{commas}"}},{{"a":"{commas}"}}]"#)).unwrap();
        let refusal = scan_text(&format!(r#"[{{"a":"{commas}{commas}"}}]"#));
        assert!(matches!(refusal, Err(Fault::Bad { cause, .. }) if cause.contains("values")));
    }
}
