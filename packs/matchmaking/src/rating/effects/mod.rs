//! Which heroes, maps and sides win more than their players' skill explains.

mod heroes;
mod shrinkage;
mod table;

pub(super) use table::measure;
