//! Work on one row, in forms that the compiler vectorises.

/// Adding this rounds to a whole number, and leaves that number in the low bits.
pub(super) const ROUNDER: f32 = 12_582_912.0;
/// Sums are taken in this many parts on every processor, so that they round alike.
const PARTS: usize = 16;

/// Runs the work with the processor's widest instructions. It must be inlined.
#[inline(always)]
pub(super) fn vectorised(work: impl FnOnce()) {
    pulp::Arch::new().dispatch(work);
}

#[inline(always)]
fn fold(row: &[f32], start: f32, term: impl Fn(f32) -> f32, join: impl Fn(f32, f32) -> f32) -> f32 {
    let (chunks, rest) = row.as_chunks::<PARTS>();
    let mut parts = [start; PARTS];
    for chunk in chunks {
        for at in 0..PARTS {
            parts[at] = join(parts[at], term(chunk[at]));
        }
    }
    // Without this, the compiler joins the parts inside the loop, two at a time.
    let parts = std::hint::black_box(parts);
    let whole = parts.into_iter().fold(start, &join);
    rest.iter().fold(whole, |whole, &value| join(whole, term(value)))
}

#[inline(always)]
pub(super) fn sum_of(row: &[f32], term: impl Fn(f32) -> f32) -> f32 {
    fold(row, 0.0, term, |a, b| a + b)
}

#[inline(always)]
pub(super) fn add(row: &mut [f32], addends: &[f32]) {
    for (value, addend) in row.iter_mut().zip(addends) {
        *value += addend;
    }
}

/// For `x` up to zero.
#[inline(always)]
fn exp(x: f32) -> f32 {
    let x = if x < -60.0 { -60.0 } else { x };
    let shifted = x * std::f32::consts::LOG2_E + ROUNDER;
    let rest = x - (shifted - ROUNDER) * std::f32::consts::LN_2;
    let series = 1.0
        + rest
            * (1.0
                + rest * (0.5 + rest * (1.0 / 6.0 + rest * (1.0 / 24.0 + rest * (1.0 / 120.0)))));
    series * f32::from_bits(shifted.to_bits().wrapping_add(127) << 23)
}

/// With Abramowitz and Stegun's formula 7.1.28 for the error function.
#[inline(always)]
pub(super) fn gelu(x: f32) -> f32 {
    let z = x.abs() * std::f32::consts::FRAC_1_SQRT_2;
    let tail = 0.000_152_014_3 + z * (0.000_276_567_2 + z * 0.000_043_063_8);
    let base = 1.0 + z * (0.070_523_08 + z * (0.042_282_01 + z * (0.009_270_527 + z * tail)));
    let square = base * base;
    let fourth = square * square;
    let eighth = fourth * fourth;
    0.5 * (x + x.abs() * (1.0 - 1.0 / (eighth * eighth)))
}

/// The softmax of the numbers, each times `scale`.
#[inline(always)]
pub(super) fn softmax(row: &mut [f32], scale: f32) {
    let highest = fold(row, f32::MIN, |value| value, |a, b| if b > a { b } else { a });
    for value in row.iter_mut() {
        *value = exp((*value - highest) * scale);
    }
    let share = 1.0 / sum_of(row, |value| value);
    for value in row.iter_mut() {
        *value *= share;
    }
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
