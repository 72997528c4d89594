//! Elementwise work in forms that the compiler vectorises. candle's own calls libm for each number.

use candle_core::{CpuStorage, InplaceOp1, Layout, Result, Tensor, bail};

struct Rows<F>(F);

impl<F: Fn(usize, &mut [f32])> InplaceOp1 for Rows<F> {
    fn name(&self) -> &'static str {
        "rows"
    }

    fn cpu_fwd(&self, storage: &mut CpuStorage, layout: &Layout) -> Result<()> {
        let CpuStorage::F32(values) = storage else { bail!("rows need an f32 tensor") };
        let Some((start, end)) = layout.contiguous_offsets() else {
            bail!("rows need a contiguous tensor")
        };
        let Some(&width) = layout.dims().last() else { bail!("a single number has no rows") };
        values[start..end]
            .chunks_exact_mut(width)
            .enumerate()
            .for_each(|(number, row)| self.0(number, row));
        Ok(())
    }
}

/// Changes each numbered row in place. The tensor must share its storage with no other.
pub(super) fn map_rows(tensor: Tensor, change: impl Fn(usize, &mut [f32])) -> Result<Tensor> {
    tensor.inplace_op1(&Rows(change))?;
    Ok(tensor)
}

/// candle's own sum wakes a spinning thread pool, which costs a sixth of the time on a busy machine.
pub(super) fn add(tensor: Tensor, other: &Tensor) -> Result<Tensor> {
    let other = other.flatten_all()?.to_vec1::<f32>()?;
    map_rows(tensor, |number, row| {
        let addends = &other[number * row.len()..];
        row.iter_mut().zip(addends).for_each(|(value, addend)| *value += addend);
    })
}

/// For `x` up to zero.
#[inline(always)]
fn exp(x: f32) -> f32 {
    // Adding this rounds to a whole number, and leaves that number in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let x = if x < -80.0 { -80.0 } else { x };
    let shifted = x * std::f32::consts::LOG2_E + ROUNDER;
    let rest = x - (shifted - ROUNDER) * std::f32::consts::LN_2;
    let series = 1.0
        + rest
            * (1.0
                + rest * (0.5 + rest * (1.0 / 6.0 + rest * (1.0 / 24.0 + rest * (1.0 / 120.0)))));
    series * f32::from_bits(shifted.to_bits().wrapping_add(127) << 23)
}

/// With Abramowitz and Stegun's formula 7.1.26 for the error function.
#[inline(always)]
pub(super) fn gelu(x: f32) -> f32 {
    let z = x.abs() * std::f32::consts::FRAC_1_SQRT_2;
    let t = 1.0 / (1.0 + 0.327_591_1 * z);
    let series = t
        * (0.254_829_6
            + t * (-0.284_496_72 + t * (1.421_413_8 + t * (-1.453_152_1 + t * 1.061_405_4))));
    0.5 * (x + x.abs() * (1.0 - series * exp(-z * z)))
}

pub(super) fn softmax(row: &mut [f32]) {
    let highest = row.iter().copied().fold(f32::MIN, |a, b| if b > a { b } else { a });
    row.iter_mut().for_each(|value| *value = exp(*value - highest));
    let share = 1.0 / row.iter().sum::<f32>();
    row.iter_mut().for_each(|value| *value *= share);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_forms_agree_with_libm() {
        for x in (-1200..=1200).map(|step| step as f32 / 100.0) {
            let exact = 0.5 * x * (1.0 + libm::erff(x * std::f32::consts::FRAC_1_SQRT_2));
            assert!((gelu(x) - exact).abs() < 1e-5, "gelu({x})");
            assert!((exp(-x.abs()) / libm::expf(-x.abs()) - 1.0).abs() < 1e-5, "exp({x})");
        }
    }
}
