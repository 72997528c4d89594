//! The numbers and labels that a log may hold for each seat.

/// A number that a log may hold for each seat.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Measure {
    Rating,
    Wait,
    Latency,
    Kills,
    Deaths,
    /// The team's, if teammates share it.
    Score,
}

impl Measure {
    pub(crate) const ALL: [Self; 6] =
        [Self::Rating, Self::Wait, Self::Latency, Self::Kills, Self::Deaths, Self::Score];
}

/// A label that a log may hold for each seat.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum SeatLabel {
    Region,
    Hero,
    Role,
    Platform,
    Arm,
}
