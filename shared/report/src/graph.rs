//! A small graph.

use crate::line::Line;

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
