//! Questline's lore pack: theories tested against a game's own text.

mod corpus;
