//! Backups: one tar archive with the runs, the knowledge, the titles and the other records. Any store can take any other's.

mod archive;
mod format;
mod restore;
mod write;
