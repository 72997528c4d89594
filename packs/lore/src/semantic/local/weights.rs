//! The named tables of a safetensors file.

use half::f16;
use half::slice::HalfFloatSliceExt;
use safetensors::{Dtype, SafeTensors};

use super::hub::Error;
use super::matrix::Matrix;

/// The tables whose names start with a prefix.
#[derive(Clone)]
pub(super) struct Weights<'f> {
    file: &'f SafeTensors<'f>,
    prefix: String,
}

/// Rows as the file has them. Few of a vocabulary's rows are ever read.
pub(super) struct Table {
    bytes: Vec<u8>,
    is_half: bool,
    width: usize,
    height: usize,
}

impl<'f> Weights<'f> {
    pub(super) fn new(file: &'f SafeTensors<'f>) -> Self {
        Self { file, prefix: String::new() }
    }

    pub(super) fn under(&self, name: &str) -> Self {
        Self { file: self.file, prefix: format!("{}{name}.", self.prefix) }
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.file.tensor(&format!("{}{name}", self.prefix)).is_ok()
    }

    pub(super) fn table(&self, name: &str) -> Result<Table, Error> {
        let tensor = self.file.tensor(&format!("{}{name}", self.prefix))?;
        let is_half = match tensor.dtype() {
            Dtype::F16 => true,
            Dtype::F32 => false,
            other => return Err(format!("{name} holds {other:?}, not floats").into()),
        };
        let (&width, outer) = tensor.shape().split_last().ok_or("a table has no rows")?;
        let height = outer.iter().product();
        Ok(Table { bytes: tensor.data().to_vec(), is_half, width, height })
    }

    pub(super) fn matrix(&self, name: &str) -> Result<Matrix, Error> {
        let table = self.table(name)?;
        Ok(table.look_up(0..table.height))
    }

    pub(super) fn vector(&self, name: &str) -> Result<Vec<f32>, Error> {
        Ok(self.table(name)?.row(0))
    }
}

impl Table {
    fn row(&self, number: usize) -> Vec<f32> {
        let length = self.bytes.len() / self.height;
        let bytes = &self.bytes[number * length..][..length];
        if self.is_half {
            let halves = bytes.as_chunks().0.iter().map(|&bytes| f16::from_le_bytes(bytes));
            return halves.collect::<Vec<_>>().to_f32_vec();
        }
        bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect()
    }

    pub(super) fn look_up(&self, numbers: impl Iterator<Item = usize>) -> Matrix {
        Matrix::of_rows(self.width, numbers.map(|number| self.row(number)))
    }

    pub(super) fn mean_row(&self) -> Vec<f32> {
        let mut sum = vec![0.0; self.width];
        (0..self.height).for_each(|number| super::kernels::add(&mut sum, &self.row(number)));
        sum.into_iter().map(|total| total / self.height as f32).collect()
    }
}
