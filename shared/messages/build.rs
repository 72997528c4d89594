//! A new language is a new folder, which Cargo would not notice by itself.

fn main() {
    println!("cargo::rerun-if-changed=messages");
}
