//! Times `decode` on the `ciphertext` of each JSON line on standard input.

use std::error::Error;
use std::time::Instant;

use questline_ciphers::{Request, decode};

fn main() -> Result<(), Box<dyn Error>> {
    let mut times = Vec::new();
    for line in std::io::stdin().lines() {
        let record: serde_json::Value = serde_json::from_str(&line?)?;
        let text = record["ciphertext"].as_str().ok_or("a line has no \"ciphertext\"")?;
        let request = Request { text: text.to_owned(), ..Request::default() };
        let start = Instant::now();
        decode(&request)?;
        times.push(start.elapsed());
    }
    let first = *times.first().ok_or("there is no input")?;
    times.sort();
    let [median, high, slowest] = [50, 90, 100].map(|share| times[(times.len() - 1) * share / 100]);
    println!("first {first:.1?}, median {median:.1?}, p90 {high:.1?}, slowest {slowest:.1?}");
    Ok(())
}
