//! The fitted model.

mod draws;
mod filter;
mod player;
mod shape;

pub(crate) use draws::DrawModel;
pub(super) use filter::{Model, premade_share};
pub(super) use shape::Shape;
