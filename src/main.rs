fn main() -> std::process::ExitCode {
    questline::Builder::default().main()
}
