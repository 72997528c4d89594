//! The lore pack, from the command line.

use questline_servers::{Service, eventually, in_repository};
use serde_json::{Value, json};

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

#[test]
fn an_inspection_answers_look_ups_whose_links_lead_on() {
    let workdir = Workdir::new();
    let canon = format!("canon={}", in_repository("examples/mystery/canon").display());
    let inspect = |inputs: &[&str]| {
        let inputs = inputs.iter().flat_map(|input| ["--input", input]);
        let start = ["inspect", "--pack", "lore", "--json", "--file", &canon];
        workdir.run(&start.into_iter().chain(inputs).collect::<Vec<_>>())
    };
    let look_up = |input: &str| inspect(&[input]).json()["lookup"].take();
    let follow = |item: &Value, input: &str| {
        let link = item["links"].as_array().unwrap().iter().find(|link| link["input"] == input);
        look_up(&format!("{input}={}", link.unwrap()["value"].as_str().unwrap()))
    };
    let hit = look_up("search=corvin ashe owned")["items"][0].take();
    assert_eq!(hit["highlight"], "Corvin Ashe owned");
    let in_place = follow(&hit, "passage");
    let items = in_place["items"].as_array().unwrap();
    let marked: Vec<_> = items.iter().filter_map(|item| item["highlight"].as_str()).collect();
    assert!(items.len() > 1 && marked.len() == 1 && marked[0].contains("Corvin Ashe owned"));
    assert!(follow(&hit, "entity")["items"].as_array().unwrap().len() > 1);
    assert_eq!(look_up("entity=Corvin Ashe")["heading"], "Corvin Ashe");
    for input in ["search=zebra", "passage=zebra"] {
        assert_eq!(look_up(input)["items"], json!([]));
    }
    inspect(&["search=lamp", "entity=Ashe"]).refused("not both");
    workdir.run(&["run", "Who?", "--file", &canon, "--input", "search=lamp"]).refused("look-up");
}

#[tokio::test]
async fn a_server_cracks_a_cipher_with_no_files_and_declares_what_a_form_needs() {
    let workdir = Workdir::new();
    let serve = Service::start(workdir.command(&["serve"])).await;
    let inputs = json!({"inspect": true, "decode": "dGhlIGtlZXBlciBpcyBhbGl2ZQ=="});
    let request = json!({"query": "?", "pack": "lore", "language": "vi", "inputs": inputs});
    let (_, run) = serve.http.post("/v1/runs", &request).await;
    let run = format!("/v1/runs/{}", run["run_id"].as_str().unwrap());
    let is_finished = async || (serve.http.get(&run).await["status"] == "finished").then_some(());
    eventually("the look-up ends", is_finished).await;
    let found = serve.http.get(&format!("{run}/files/inspection.json")).await;
    let reading = json!({"title": "Nội dung", "text": "the keeper is alive", "highlight": null, "note": null, "links": []});
    assert_eq!((&found["pack"], &found["lookup"]["items"][0]), (&json!("lore"), &reading));

    let packs = serve.http.get("/v1/packs").await.to_string();
    for declared in ["won", "encoding", "sheet", "tickets.outcome", "tickets.time_zone", "forum"] {
        assert!(packs.contains(&format!("\"{declared}\"")), "{declared}");
    }
    assert_eq!(packs.matches("\"lookup\":true").count(), 4);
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
