//! A small graph as a list of names, with an arc for each link. Names are HTML, so they wrap and stay whole.

use super::escaped;

/// `links` are pairs of positions in `names`.
pub(crate) fn arcs(label: &str, names: &[String], links: &[(usize, usize)]) -> String {
    let order = linked_together(names.len(), links);
    let row = |name: usize| order.iter().position(|own| *own == name).map(|row| row as f64 + 0.5);
    let ends: Vec<_> = links.iter().filter_map(|&(from, to)| row(from).zip(row(to))).collect();
    let longest = ends.iter().map(|(from, to)| (to - from).abs()).fold(2.0, f64::max);
    let arc = |&(from, to): &(f64, f64)| {
        let (top, bottom) = (from.min(to), from.max(to));
        let width = (bottom - top) / longest * 96.0;
        format!(r#"<path d="M100 {top}A{width:.1} {} 0 0 0 100 {bottom}"/>"#, (bottom - top) / 2.0)
    };
    let paths: String = ends.iter().map(arc).collect();
    let item = |name: &usize| format!("<li><bdi>{}</bdi></li>", escaped(&names[*name]));
    let items: String = order.iter().map(item).collect();
    format!(
        r#"<div class="chart arcs"><div><svg class="graph" role="img" aria-label="{}" viewBox="0 0 100 {}" preserveAspectRatio="none">{paths}</svg></div><ul>{items}</ul></div>"#,
        escaped(label),
        names.len(),
    )
}

/// An order in which a name follows one that it is linked to, so that few arcs cross.
fn linked_together(count: usize, links: &[(usize, usize)]) -> Vec<usize> {
    let mut order = Vec::new();
    let mut waiting: Vec<usize> = (0..count).rev().collect();
    while let Some(name) = waiting.pop() {
        if !order.contains(&name) {
            order.push(name);
            let is_linked =
                |other: &usize| links.contains(&(name, *other)) || links.contains(&(*other, name));
            waiting.extend((0..count).rev().filter(is_linked));
        }
    }
    order
}
