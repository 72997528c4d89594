fn main() {
    // Cargo does not otherwise notice a file added to an embedded folder.
    for folder in ["examples", "knowledge", "skills"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
