//! Questline's matchmaking audit.

pub mod abuse;
pub mod estimate;
pub mod match_log;
pub mod quality;
pub mod queue;
pub mod rating;
pub mod reading;
pub mod simulate;
pub mod skill_history;
pub mod tickets;
pub mod verdict;

pub use reading::is_log_file_name;
