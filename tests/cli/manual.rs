//! The manual's commands and links.

use std::path::PathBuf;

use questline_servers::{bare_command, in_repository};

use crate::{QUESTLINE, Workdir, execute};

fn pages() -> Vec<(PathBuf, String)> {
    let docs = std::fs::read_dir(in_repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs
        .filter(|path| path.extension().is_some_and(|ending| ending == "md"))
        .chain([in_repository("README.md")]);
    pages.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

/// Blocks marked `sh` need only the repository. Those that build, test, download or serve are left to other tests.
#[test]
fn the_commands_run() {
    let mut count = 0;
    for (page, text) in pages() {
        let workdir = Workdir::new();
        std::os::unix::fs::symlink(in_repository("examples"), workdir.path("examples")).unwrap();
        let blocks = text
            .split("```sh\n")
            .skip(1)
            .map(|block| block.split("```").next().unwrap().replace("\\\n", " "));
        for line in blocks.collect::<String>().lines().map(|line| {
            line.replace("cargo run --release --", "questline").replace("cargo quick", "questline")
        }) {
            if line.contains("questline ")
                && !["cargo ", "--semantic", " serve"].iter().any(|word| line.contains(word))
            {
                let mut shell = bare_command("bash", workdir.0.path());
                shell.args([
                    "-o",
                    "pipefail",
                    "-c",
                    &format!("questline() {{ '{QUESTLINE}' \"$@\"; }}; {line}"),
                ]);
                let outcome = execute(shell, "");
                assert_eq!(outcome.code, 0, "{page:?}: {line}\n{}", outcome.stderr);
                count += 1;
            }
        }
    }
    assert!(count >= 15, "{count}");
}

#[test]
fn the_links_lead_somewhere() {
    for (page, text) in pages() {
        let targets = text.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap());
        for target in targets.filter(|target| !target.contains("://")) {
            assert!(page.with_file_name(target).exists(), "{page:?}: {target}");
        }
    }
}
