//! Keeps the cheapest few of many things.

pub(super) struct Shortlist<T> {
    size: usize,
    /// With their costs, cheapest first.
    pub(super) entries: Vec<(f32, T)>,
}

impl<T> Shortlist<T> {
    pub(super) fn new(size: usize) -> Self {
        Self { size, entries: Vec::with_capacity(size + 1) }
    }

    pub(super) fn offer(&mut self, cost: f32, make: impl FnOnce() -> T) {
        if self.entries.get(self.size - 1).is_none_or(|(worst, _)| cost < *worst) {
            let place = self.entries.partition_point(|(other, _)| *other <= cost);
            self.entries.insert(place, (cost, make()));
            self.entries.truncate(self.size);
        }
    }

    pub(super) fn into_items(self) -> impl Iterator<Item = T> {
        self.entries.into_iter().map(|(_, item)| item)
    }
}
