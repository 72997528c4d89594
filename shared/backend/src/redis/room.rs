//! How near Redis is to its `maxmemory`.

use questline_core::port::{PortResult, Room};
use redis::{InfoDict, Value};

use super::connection::{Redis, failed};

impl Redis {
    /// The room of the fullest node.
    pub(super) async fn room(&self) -> PortResult<Option<Room>> {
        let replies = match self.query(redis::cmd("INFO").arg("memory")).await? {
            Value::Map(by_node) => by_node.into_iter().map(|(_, reply)| reply).collect(),
            only => vec![only],
        };
        let mut rooms = Vec::new();
        for reply in replies {
            rooms.push(room_of(&redis::from_redis_value(reply).map_err(failed)?));
        }
        Ok(rooms.into_iter().max_by(|a, b| a.share().total_cmp(&b.share())))
    }
}

fn room_of(info: &InfoDict) -> Room {
    let number = |name| info.get::<u64>(name).unwrap_or_default();
    let used = number("used_memory").saturating_sub(number("mem_not_counted_for_evict"));
    let limit = Some(number("maxmemory")).filter(|&limit| limit > 0);
    Room::under("Redis", used, limit, "its maxmemory")
}
