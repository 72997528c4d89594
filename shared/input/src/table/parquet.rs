//! Parquet. Plain columns are read in batches; files with lists or structs are read as nested records.

use std::fmt::Write;
use std::io::{BufReader, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};

use chrono::{DateTime, NaiveTime, SecondsFormat, TimeDelta};
use csv::StringRecord;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::ParquetError;
use parquet::file::reader::{ChunkReader, FileReader, Length, SerializedFileReader};
use parquet::record::Field;
use parquet::schema::types::ColumnDescriptor;
use serde_json::Value;

use super::fault::Fault;
use super::json::VisitRecord;
use super::row::{Row, Visit};
use crate::FileRange;

const BATCH_ROWS: usize = 2_048;

/// Runs a call into the Parquet library, which panics on some damaged files.
fn guarded<T>(call: impl FnOnce() -> Result<T, ParquetError>) -> Result<T, Fault> {
    let result = catch_unwind(AssertUnwindSafe(call))
        .unwrap_or_else(|_| Err(ParquetError::General("damaged".into())));
    result.map_err(|error| format!("the Parquet file cannot be read: {error}").into())
}

impl Length for FileRange {
    fn len(&self) -> u64 {
        self.size()
    }
}

impl ChunkReader for FileRange {
    type T = BufReader<Self>;

    fn get_read(&self, start: u64) -> Result<Self::T, ParquetError> {
        Ok(BufReader::new(self.slice(start, u64::MAX)))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<bytes::Bytes, ParquetError> {
        let mut range = self.slice(start, start.saturating_add(length as u64));
        if range.size() < length as u64 {
            return Err(ParquetError::EOF("it is cut short".into()));
        }
        let mut content = vec![0; length];
        range.read_exact(&mut content)?;
        Ok(content.into())
    }
}

fn open(file: &FileRange) -> Result<SerializedFileReader<FileRange>, Fault> {
    guarded(|| SerializedFileReader::new(file.clone()))
}

/// The number of rows, as the file states it.
pub fn stated_rows(file: &FileRange) -> Result<u64, Fault> {
    let rows = open(file)?.metadata().file_metadata().num_rows();
    Ok(rows.try_into().unwrap_or_default())
}

/// The size of all the columns without compression, as the file states it.
pub(crate) fn unpacked_bytes(file: &FileRange) -> Result<u64, Fault> {
    let reader = open(file)?;
    let columns = reader.metadata().row_groups().iter().flat_map(|group| group.columns());
    let sizes = columns.map(|column| column.uncompressed_size().try_into().unwrap_or_default());
    Ok(sizes.fold(0, u64::saturating_add))
}

/// The column names, unless some column is nested.
pub fn flat_header(file: &FileRange) -> Result<Option<Vec<String>>, Fault> {
    let reader = open(file)?;
    let columns = reader.metadata().file_metadata().schema_descr().columns();
    let is_flat = columns.iter().all(|column| column.max_rep_level() == 0);
    Ok(is_flat.then(|| columns.iter().map(|column| column.path().string()).collect()))
}

/// Visits the rows of a file that has a `flat_header`.
pub fn scan_flat(file: &FileRange, visit: Visit<'_>) -> Result<(), Fault> {
    let reader = open(file)?;
    let columns = reader.metadata().file_metadata().schema_descr().columns();
    let mut batches = vec![StringRecord::new(); columns.len()];
    let mut cells = StringRecord::new();
    let mut number = 0;
    for group in 0..reader.num_row_groups() {
        let mut readers: Vec<ColumnReader> = guarded(|| {
            let group = reader.get_row_group(group)?;
            (0..columns.len()).map(|column| group.get_column_reader(column)).collect()
        })?;
        loop {
            for ((reader, column), batch) in readers.iter_mut().zip(columns).zip(&mut batches) {
                guarded(|| read_batch(reader, column, batch))?;
            }
            let rows = batches.first().map_or(0, StringRecord::len);
            if batches.iter().any(|batch| batch.len() != rows) {
                return Err(Fault::at(
                    number + 1,
                    "the Parquet file is damaged: its columns differ in length",
                ));
            }
            if rows == 0 {
                break;
            }
            for row in 0..rows {
                number += 1;
                cells.clear();
                cells.extend(batches.iter().map(|batch| &batch[row]));
                if visit(Row { number, cells: &cells })?.is_break() {
                    return Ok(());
                }
            }
        }
    }
    Ok(())
}

/// Fills `batch` with a column's next values, as text.
fn read_batch(
    reader: &mut ColumnReader,
    column: &ColumnDescriptor,
    batch: &mut StringRecord,
) -> Result<(), ParquetError> {
    match reader {
        ColumnReader::BoolColumnReader(reader) => {
            spell(reader, column, batch, |value, text| write!(text, "{value}"))
        }
        ColumnReader::FloatColumnReader(reader) => {
            spell(reader, column, batch, |value, text| write!(text, "{value}"))
        }
        ColumnReader::DoubleColumnReader(reader) => {
            spell(reader, column, batch, |value, text| write!(text, "{value}"))
        }
        ColumnReader::Int32ColumnReader(reader) => {
            let unsigned = column.converted_type() == ConvertedType::UINT_32;
            spell(reader, column, batch, |&value, text| match unsigned {
                true => write!(text, "{}", value.cast_unsigned()),
                false => integer(value.into(), column, text),
            })
        }
        ColumnReader::Int64ColumnReader(reader) => {
            spell(reader, column, batch, |&value, text| integer(value, column, text))
        }
        ColumnReader::Int96ColumnReader(reader) => {
            spell(reader, column, batch, |value, text| text.write_str(&instant(value.to_millis())))
        }
        ColumnReader::ByteArrayColumnReader(reader) => {
            spell(reader, column, batch, |value, text| bytes(value.data(), column, text))
        }
        ColumnReader::FixedLenByteArrayColumnReader(reader) => {
            spell(reader, column, batch, |value, text| bytes(value.data(), column, text))
        }
    }
}

fn spell<T: DataType>(
    reader: &mut ColumnReaderImpl<T>,
    column: &ColumnDescriptor,
    batch: &mut StringRecord,
    write: impl Fn(&T::T, &mut String) -> std::fmt::Result,
) -> Result<(), ParquetError> {
    let mut levels = Vec::new();
    let mut values = Vec::new();
    let mut text = String::new();
    let (rows, ..) = reader.read_records(BATCH_ROWS, Some(&mut levels), None, &mut values)?;
    let mut values = values.iter();
    let mut previous = None;
    batch.clear();
    for row in 0..rows {
        let is_present = levels.get(row).is_none_or(|&level| level == column.max_def_level());
        let value = if is_present { values.next() } else { None };
        if value != previous {
            text.clear();
            value.map(|value| write(value, &mut text));
            previous = value;
        }
        batch.push_field(&text);
    }
    Ok(())
}

fn instant(millis: i64) -> String {
    DateTime::from_timestamp_millis(millis).map_or_else(
        || millis.to_string(),
        |time| time.to_rfc3339_opts(SecondsFormat::AutoSi, true),
    )
}

fn integer(value: i64, column: &ColumnDescriptor, text: &mut String) -> std::fmt::Result {
    let millis = |unit: &TimeUnit| match unit {
        TimeUnit::MILLIS => value,
        TimeUnit::MICROS => value.div_euclid(1_000),
        TimeUnit::NANOS => value.div_euclid(1_000_000),
    };
    match (column.logical_type_ref(), column.converted_type()) {
        (Some(LogicalType::Timestamp(stamp)), _) => text.write_str(&instant(millis(&stamp.unit))),
        (Some(LogicalType::Time(time)), _) => {
            write!(
                text,
                "{}",
                NaiveTime::MIN + TimeDelta::milliseconds(millis(&time.unit) % 86_400_000)
            )
        }
        (_, ConvertedType::DATE) => text.write_str(&instant(value.saturating_mul(86_400_000))),
        (_, ConvertedType::DECIMAL) => decimal(value.into(), column.type_scale(), text),
        (_, ConvertedType::UINT_64) => write!(text, "{}", value.cast_unsigned()),
        _ => write!(text, "{value}"),
    }
}

fn decimal(unscaled: i128, scale: i32, text: &mut String) -> std::fmt::Result {
    match scale {
        0 => write!(text, "{unscaled}"),
        _ => write!(text, "{}", unscaled as f64 / 10_f64.powi(scale)),
    }
}

fn big_endian(bytes: &[u8]) -> i128 {
    let sign = if bytes.first().is_some_and(|&first| first >= 0x80) { -1 } else { 0 };
    bytes.iter().fold(sign, |value, &byte| value << 8 | i128::from(byte))
}

fn bytes(value: &[u8], column: &ColumnDescriptor, text: &mut String) -> std::fmt::Result {
    match std::str::from_utf8(value) {
        _ if column.converted_type() == ConvertedType::DECIMAL => {
            decimal(big_endian(value), column.type_scale(), text)
        }
        Ok(value) => text.write_str(value),
        Err(_) => value.iter().try_for_each(|byte| write!(text, "{byte:02x}")),
    }
}

/// Visits the rows of any file as JSON objects.
pub fn scan_nested(file: &FileRange, visit: VisitRecord<'_>) -> Result<(), Fault> {
    let reader = open(file)?;
    let mut rows = guarded(|| reader.get_row_iter(None))?;
    let mut number = 0;
    while let Some(row) = guarded(|| rows.next().transpose())? {
        number += 1;
        if visit(number, &object(&row))?.is_break() {
            break;
        }
    }
    Ok(())
}

fn object(row: &parquet::record::Row) -> Value {
    row.get_column_iter().map(|(name, field)| (name.clone(), value(field))).collect()
}

fn value(field: &Field) -> Value {
    match field {
        Field::Null | Field::MapInternal(_) => Value::Null,
        Field::Bool(flag) => (*flag).into(),
        Field::Int(whole) => (*whole).into(),
        Field::Long(whole) => (*whole).into(),
        Field::Str(text) => text.as_str().into(),
        Field::Float(number) => number.to_string().into(),
        Field::Double(number) => number.to_string().into(),
        Field::Date(days) => instant(i64::from(*days) * 86_400_000).into(),
        Field::TimestampMillis(millis) => instant(*millis).into(),
        Field::TimestampMicros(micros) => instant(micros.div_euclid(1_000)).into(),
        Field::Group(row) => object(row),
        Field::ListInternal(list) => list.elements().iter().map(value).collect(),
        other => other.to_string().into(),
    }
}
