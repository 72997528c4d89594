//! Questline with the probe pack, and two more commands: `faults` and `bench`.

mod bench;
mod faults;
mod sabotage;

use std::process::ExitCode;

use clap::Parser;

/// As in the `questline` binary.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
enum Command {
    /// Disturb a real cluster while it works, then check that it lost nothing
    Faults(faults::Round),
    /// Measure speed and cost, beside peers
    Bench(bench::Bench),
}

fn main() -> ExitCode {
    if !matches!(std::env::args().nth(1).as_deref(), Some("faults" | "bench")) {
        return questline_probe::builder().wrap_ports(sabotage::wrap).main();
    }
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().expect("a runtime");
    let has_passed = match Command::parse() {
        Command::Faults(round) => runtime.block_on(round.run()),
        Command::Bench(bench) => runtime.block_on(bench.run()),
    };
    runtime.shutdown_background();
    if has_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
