//! How rows make matches or tickets: one row a player, a match or a ticket.

pub(super) mod match_rows;
pub(super) mod named_winner;
pub(super) mod player_column;
pub(super) mod player_results;
pub(super) mod player_rows;
pub(super) mod side_results;
pub(super) mod sides;
pub(super) mod ticket_rows;
pub(super) mod winner_column;
