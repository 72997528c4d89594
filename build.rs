fn main() {
    // Cargo does not otherwise notice a file added to an embedded folder.
    println!("cargo::rerun-if-changed=knowledge");
}
