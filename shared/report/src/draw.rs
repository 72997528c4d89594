//! Hands a report's charts to the plotting layer, as plain numbers and text.

use questline_messages::{Format, Language};

use crate::chart;
use crate::document::Axis;
use crate::figure::Figure;
use crate::graph::Graph;
use crate::picture::{
    Chart, Curve, Curves, Drawing, Guide, Measure, Panel, Point, Ranges, Reference,
};

pub(crate) fn chart(chart: &Chart, language: Language) -> String {
    let name = if chart.title.0.is_empty() { &chart.caption } else { &chart.title };
    match &chart.drawing {
        Drawing::Curves(curves) => plot(curves, &name.text(language), language).html(language),
        Drawing::Ranges(drawn) => ranges(drawn, language).html(language),
    }
}

/// It has no name, since the tables under the charts hold the same figures.
pub(crate) fn sparkline(trend: &Curves, language: Language) -> String {
    plot(trend, "", language).sparkline()
}

pub(crate) fn graph(graph: &Graph, language: Language) -> String {
    let names: Vec<_> = graph.nodes.iter().map(|name| name.text(language)).collect();
    chart::arcs(&graph.caption.text(language), &names, &graph.edges)
}

/// The plotting layer leaves out what is not a number.
fn number(figure: &Figure) -> f64 {
    figure.number().unwrap_or(f64::NAN)
}

fn interval(measure: &Measure) -> Option<[f64; 2]> {
    let [low, high] = measure.interval.as_ref()?;
    Some([low.number()?, high.number()?])
}

fn axis(axis: &Axis, from_zero: bool, reach: Option<&Measure>) -> chart::Axis {
    let covers = from_zero.then_some(0.0).into_iter().chain(reach.map(|end| number(&end.value)));
    chart::Axis { covers: covers.collect(), ..chart::Axis::new(axis.label, axis.format) }
}

fn point(point: &Point, language: Language) -> chart::Point {
    let start = number(&point.x);
    let reach = point.until.as_ref().map_or(0.0, |until| (number(until) - start) / 2.0);
    chart::Point {
        x: start + reach,
        reach,
        y: number(&point.y.value),
        interval: interval(&point.y),
        note: point.note.text(language),
    }
}

fn plot(curves: &Curves, label: &str, language: Language) -> chart::Plot {
    let series = |curve: &Curve| chart::Series {
        name: curve.name.text(language),
        shape: curve.shape,
        points: curve.points.iter().map(|own| point(own, language)).collect(),
    };
    let guide =
        |guide: &Guide| chart::Guide { at: number(&guide.at), label: guide.label.text(language) };
    let zone = |chart::Guide { at, label }| chart::Zone { ends: [at, f64::MAX], label };
    let marks: Vec<_> = curves.marks.iter().map(guide).collect();
    let mut x = axis(&curves.x, curves.across_from_zero, None);
    x.covers.extend(marks.iter().map(|mark| mark.at));
    let y = axis(&curves.y, curves.from_zero, curves.reach.as_ref());
    chart::Plot {
        series: curves.curves.iter().map(series).collect(),
        marks,
        limits: curves.limit.iter().map(guide).collect(),
        zones: curves.hatched.iter().map(guide).map(zone).collect(),
        diagonal: curves.diagonal,
        ..chart::Plot::new(label, x, y)
    }
}

fn ranges(ranges: &Ranges, language: Language) -> chart::Ranges {
    let stands_out = |[low, high]: [f64; 2]| match &ranges.reference {
        Reference::None => false,
        Reference::Zero(_) => low > 0.0 || high < 0.0,
        Reference::Limit(limit) => low > number(&limit.at),
    };
    let from_zero = matches!(ranges.reference, Reference::Limit(_));
    let panel = |panel: &Panel| {
        let rows = panel.rows.iter().map(|(label, measure)| chart::Row {
            label: label.text(language),
            value: number(&measure.value),
            interval: interval(measure),
            stands_out: interval(measure).is_some_and(stands_out),
        });
        let axis = axis(&panel.axis, from_zero, ranges.reach.as_ref());
        chart::Panel { title: panel.title.text(language), axis, rows: rows.collect() }
    };
    let reference = match &ranges.reference {
        Reference::None => None,
        Reference::Zero(label) => Some(chart::Guide { at: 0.0, label: label.text(language) }),
        Reference::Limit(Guide { at, label }) => {
            let format = ranges.panels.first().map_or(Format::Plain, |panel| panel.axis.format);
            let label =
                format!("{}: {}", label.text(language), format.number(number(at), language));
            Some(chart::Guide { at: number(at), label })
        }
    };
    let panels = ranges.panels.iter().map(panel).collect();
    chart::Ranges { panels, reference, emphasis: ranges.emphasis.text(language) }
}
