//! Draws a plot as SVG. Its legend and caption are HTML, so the picture holds no user's text.

use std::ops::Range;

use plotters::prelude::*;
use questline_core::request::Language;

use crate::document::{Plot, Series, SeriesStyle};

/// Small enough that the labels stay readable at a phone's width.
const SIZE: (u32, u32) = (420, 320);
/// Told apart under the common kinds of colour blindness.
const COLOURS: [RGBColor; 4] =
    [RGBColor(0, 114, 178), RGBColor(213, 94, 0), RGBColor(0, 140, 100), RGBColor(120, 120, 120)];

/// A series' colour and symbol.
pub(crate) fn legend(index: usize, style: SeriesStyle) -> (String, char) {
    let RGBColor(red, green, blue) = COLOURS[index % COLOURS.len()];
    (format!("#{red:02x}{green:02x}{blue:02x}"), if style == SeriesStyle::Ring { '◯' } else { '●' })
}

fn padded(values: impl Iterator<Item = f64> + Clone) -> Option<Range<f64>> {
    let low = values.clone().reduce(f64::min)?;
    let high = values.reduce(f64::max)?;
    let margin = ((high - low) * 0.06).max(high.abs() * 0.01).max(0.005);
    Some(low - margin..high + margin)
}

type Points = Vec<(f64, f64)>;

/// The ranges of the x axis and the y axis.
fn ranges(series: &[Points], is_diagonal: bool) -> Option<(Range<f64>, Range<f64>)> {
    let points = series.iter().flatten();
    if is_diagonal {
        let both = padded(points.flat_map(|&(x, y)| [x, y]))?;
        return Some((both.clone(), both));
    }
    let x_range = padded(points.clone().map(|point| point.0))?;
    let y_range = padded(points.map(|point| point.1))?;
    Some((x_range, y_range))
}

fn points(series: &Series) -> Points {
    series.points.iter().filter_map(|(x, y)| x.number().zip(y.number())).collect()
}

/// `None` when there is nothing to draw.
pub(crate) fn svg(plot: &Plot, language: Language) -> Option<String> {
    let numbers: Vec<_> = plot.series.iter().map(points).collect();
    let (x_range, y_range) = ranges(&numbers, plot.diagonal)?;
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
        let mut chart = ChartBuilder::on(&area)
            .margin(10)
            .x_label_area_size(42)
            .y_label_area_size(62)
            .build_cartesian_2d(x_range.clone(), y_range)
            .ok()?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(RGBColor(228, 232, 237))
            .x_labels(6)
            .y_labels(6)
            .label_style(("sans-serif", 16))
            .x_label_formatter(&|x| plot.x.format.number(*x, language))
            .y_label_formatter(&|y| plot.y.format.number(*y, language))
            .x_desc(plot.x.label)
            .y_desc(plot.y.label)
            .draw()
            .ok()?;
        if plot.diagonal {
            let ends = [x_range.start, x_range.end].map(|end| (end, end));
            chart.draw_series(LineSeries::new(ends, RGBColor(152, 162, 175))).ok()?;
        }
        for (index, (series, points)) in plot.series.iter().zip(numbers).enumerate() {
            let colour = COLOURS[index % COLOURS.len()];
            if series.style == SeriesStyle::Joined {
                chart.draw_series(LineSeries::new(points.clone(), colour.stroke_width(2))).ok()?;
            }
            let (radius, style) = match series.style {
                SeriesStyle::Ring => (8, colour.stroke_width(3)),
                _ => (3, colour.filled()),
            };
            chart
                .draw_series(points.into_iter().map(|point| Circle::new(point, radius, style)))
                .ok()?;
        }
        area.present().ok()?;
    }
    Some(svg)
}
