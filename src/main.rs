//! The `questline` command.

/// The system's allocator took a quarter of a service's CPU.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    questline::Builder::default().main()
}
