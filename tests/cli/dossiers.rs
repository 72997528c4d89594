//! The lore pack, from the command line.

use questline_servers::in_repository;
use serde_json::Value;

use crate::{Workdir, execute};

#[test]
fn what_the_text_does_not_assert_is_not_confirmed() {
    let workdir = Workdir::new();
    let text = "# Town\n\nIlse rang the bell.\n\n## Talk\n\nThese rumours are all false:\n\n- Bren stole the crown.\n- Odo burned the mill.\n\n\
        ## Court\n\nMara killed the king. Or so the bards claim.\n\n~~Lia is the heir. Lia owns the keep.~~\n\nThe price is 2*3*4 gold.\n\n\
        ## Fan theories\n\nRook is a dragon.\n";
    workdir.write("town.md", text);
    let verdict = |theory| workdir.report(&[theory, "--corpus", "town.md"])["verdict"].clone();
    assert_eq!(verdict("Ilse rang the bell"), "Confirmed");
    for theory in [
        "Odo burned the mill",
        "Mara killed the king",
        "Lia owns the keep",
        "The price is 234 gold",
        "Rook is a dragon",
    ] {
        assert_eq!(verdict(theory), "Undetermined", "{theory}");
    }
    workdir
        .run(&["run", "Who?", "--corpus", "town.md", "--corpus", "community=town.md"])
        .refused("two tiers");
}

#[test]
fn search_answers_each_line_with_the_text_as_written() {
    let workdir = Workdir::new();
    workdir.write("note.txt", "He wrote <I am the killer> where x<y and y>z.");
    let lines = execute(
        workdir.command(&["search", "--corpus", "note.txt", "--json"]),
        "killer\n\nzebra\n",
    )
    .ok();
    let hits: Vec<Value> = lines
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()["hits"].take())
        .collect();
    assert_eq!((hits.len(), &hits[0][0]["quote"]), (3, &Value::from(workdir.read("note.txt"))));
}

#[tokio::test]
async fn a_cluster_gives_the_same_dossier() {
    let workdir = Workdir::new();
    let cluster = questline_servers::Cluster::start(crate::QUESTLINE, 2, &[]).await;
    let canon = in_repository("examples/mystery/canon");
    let run = ["run", "Who put out the lamp?", "--corpus", canon.to_str().unwrap(), "--json"];
    let here = workdir.run(&run).json();
    let there = execute(cluster.client(&run), "").json();
    assert!(
        here["verdict"] == "Supported"
            && there["verdict"] == "Supported"
            && here["evidence"] == there["evidence"]
    );
}
