//! Tables, as one hash for each shard.

use std::collections::HashMap;

use async_trait::async_trait;
use futures::future::try_join_all;
use questline_core::id::RunId;
use questline_core::port::{PortResult, Tables};
use redis::cmd;

use super::connection::{RedisStore, script};

const ROWS_AT_ONCE: usize = 500;

fn shard_key(table: &str, shard: usize) -> String {
    format!("ql:{{{shard}}}:table:{table}")
}

fn key_of_row(table: &str, key: &str) -> String {
    shard_key(table, RunId::for_key(key, None).shard())
}

impl RedisStore {
    /// A scan can give a row twice, so the rows are gathered by key.
    async fn rows_of_shard(&self, key: String) -> PortResult<HashMap<String, Vec<u8>>> {
        let mut rows = HashMap::new();
        let mut cursor = 0_u64;
        loop {
            let scan = cmd("HSCAN").arg(&key).arg(cursor).arg("COUNT").arg(ROWS_AT_ONCE).clone();
            let found: HashMap<String, Vec<u8>>;
            (cursor, found) = self.redis.query(&scan).await?;
            rows.extend(found);
            if cursor == 0 {
                return Ok(rows);
            }
        }
    }
}

#[async_trait]
impl Tables for RedisStore {
    async fn row(&self, table: &str, key: &str) -> PortResult<Option<Vec<u8>>> {
        self.redis.query(cmd("HGET").arg(key_of_row(table, key)).arg(key)).await
    }

    async fn swap_row(
        &self,
        table: &str,
        key: &str,
        expected: Option<&[u8]>,
        value: Option<&[u8]>,
    ) -> PortResult<bool> {
        let (expected, value) = (expected.unwrap_or_default(), value.unwrap_or_default());
        // Deleting data may shorten a row, and must work on a full Redis.
        let shortens = value.len() < expected.len();
        let mut script =
            if shortens { script!(even_when_full "swap_row") } else { script!("swap_row") };
        script.key(key_of_row(table, key)).arg(key).arg(expected).arg(value);
        self.redis.invoke(&script).await
    }

    async fn rows(&self, table: &str) -> PortResult<Vec<(String, Vec<u8>)>> {
        let shards = (0..RunId::SHARDS).map(|shard| self.rows_of_shard(shard_key(table, shard)));
        Ok(try_join_all(shards).await?.into_iter().flatten().collect())
    }

    async fn drop_table(&self, table: &str) -> PortResult<()> {
        for shard in 0..RunId::SHARDS {
            self.redis.query::<()>(cmd("UNLINK").arg(shard_key(table, shard))).await?;
        }
        Ok(())
    }
}
