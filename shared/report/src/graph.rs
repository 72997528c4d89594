//! A small graph, drawn with its nodes on a ring.

use std::f64::consts::TAU;

use questline_core::request::Language;

use crate::line::Line;

const WIDTH: f64 = 520.0;
const HEIGHT: f64 = 280.0;
const RADIUS: f64 = 110.0;
const LONGEST_LABEL: usize = 20;

/// Names and the links among them.
#[derive(Debug, Clone, PartialEq)]
pub struct Graph {
    /// What a link means.
    pub caption: Line,
    /// The names.
    pub nodes: Vec<Line>,
    /// Pairs of positions in `nodes`.
    pub edges: Vec<(usize, usize)>,
}

pub(crate) fn svg(graph: &Graph, language: Language) -> String {
    let place = |node: usize, radius: f64| {
        let (sin, cos) = (TAU * node as f64 / graph.nodes.len() as f64).sin_cos();
        (WIDTH / 2.0 + radius * sin, HEIGHT / 2.0 - radius * cos)
    };
    let mut svg = format!(r#"<svg class="graph" viewBox="0 0 {WIDTH} {HEIGHT}">"#);
    for &(from, to) in &graph.edges {
        let (x1, y1) = place(from, RADIUS);
        let (x2, y2) = place(to, RADIUS);
        svg += &format!(r#"<line x1="{x1:.0}" y1="{y1:.0}" x2="{x2:.0}" y2="{y2:.0}"/>"#);
    }
    for (node, label) in graph.nodes.iter().enumerate() {
        let (x, y) = place(node, RADIUS);
        let (label_x, label_y) = place(node, RADIUS + 14.0);
        let anchor = match x - WIDTH / 2.0 {
            offset if offset > 1.0 => "start",
            offset if offset < -1.0 => "end",
            _ => "middle",
        };
        let mut label = label.text(language);
        if let Some((cut, _)) = label.char_indices().nth(LONGEST_LABEL) {
            label.replace_range(cut.., "…");
        }
        let label = html_escape::encode_text(&label);
        svg += &format!(
            r#"<circle cx="{x:.0}" cy="{y:.0}" r="5"/><text x="{label_x:.0}" y="{label_y:.0}" dy="4" text-anchor="{anchor}">{label}</text>"#
        );
    }
    svg + "</svg>"
}
