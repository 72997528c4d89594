//! The catalogues of all crates.

use questline::Language;
use questline_servers::in_repository;

/// The build compares the languages that one crate has. Only this sees a crate that lacks one altogether.
#[test]
fn every_catalogue_has_every_language() {
    let root = in_repository("");
    let entries = walkdir::WalkDir::new(&root).max_depth(4).into_iter();
    let in_source = entries.filter_entry(|entry| entry.file_name() != "target").flatten();
    let english: Vec<_> = in_source.filter(|entry| entry.file_name() == "en").collect();
    assert!(english.len() >= 9, "{english:?}");
    for folder in english {
        for language in Language::ALL {
            let sibling = folder.path().with_file_name(language.code());
            assert!(sibling.is_dir(), "{sibling:?} is missing");
        }
    }
}
