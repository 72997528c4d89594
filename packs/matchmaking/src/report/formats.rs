//! The formats in which tables show figures.

use questline_report::Format;

pub(super) const WHOLE: Format = Format::Decimals(0);
pub(super) const TENTHS: Format = Format::Decimals(1);
pub(super) const HUNDREDTHS: Format = Format::Decimals(2);
pub(super) const PERCENT: Format = Format::Percent;
