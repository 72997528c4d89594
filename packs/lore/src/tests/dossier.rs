use questline_core::plan::Intent;
use questline_core::request::Language;
use serde_json::json;

use super::*;
use questline_pack::names::{ADVISOR, ANALYSIS, EVIDENCE, KNOWLEDGE};

#[test]
fn the_red_herring_is_contradicted_by_canon_whatever_the_forum_says() {
    let report = TestPack::mystery().ask("Did Tobin Reed put out the lamp?");
    assert_eq!((report.verdict(), report.mended()), ("Contradicted", vec![]));
    assert_eq!(report.json["degradation"]["level"], 0, "{}", report.json["degradation"]);
    assert_eq!(report.json["evidence"][0]["quote"], "Tobin Reed did not put out the lamp.");
    assert_eq!(report.output(ANALYSIS)["community_corroboration"]["agree"], 1);
    assert_eq!(report.output(ADVISOR)["hypotheses"][1]["verdict"], "Confirmed");
    let years: Vec<_> = list(&report.output(ANALYSIS)["timeline"])
        .iter()
        .map(|event| event["value"].as_f64())
        .collect();
    assert!(years.len() > 2 && years.is_sorted(), "{years:?}");
    assert!(report.html.contains("<svg class=\"graph\""));
}

#[test]
fn the_planted_cipher_names_the_culprit_but_cannot_confirm() {
    let report = TestPack::mystery().ask("Who put out the lamp?");
    let lead = &report.output(ADVISOR)["hypotheses"]
        [report.output(ADVISOR)["leader"].as_u64().unwrap() as usize];
    assert_eq!(
        (report.verdict(), &lead["statement"]),
        ("Supported", &json!("Corvin Ashe put out the lamp"))
    );
    assert_eq!(report.output(ANALYSIS)["ciphers"]["read"][0]["steps"][0]["cipher"], "vigenere");
    assert!(report.mended().is_empty());
}

#[test]
fn the_tier_decides_how_far_a_statement_goes() {
    let says = "The Orm fought at the ford.";
    let denies = "The Orm never fought.";
    for (texts, verdict) in [
        (&[("canon", says)][..], "Confirmed"),
        (&[("canon", denies)], "Contradicted"),
        (&[("canon", says), ("canon", denies)], "Contested"),
        (&[("canon", denies), ("datamined", says)], "Contradicted"),
        (&[("developer", says)], "Supported"),
        (&[("datamined", denies)], "Contested"),
        (&[("community", says)], "Undetermined"),
        (&[("canon", "Nobody knows whether the Orm fought.")], "Undetermined"),
    ] {
        let write = |pack: TestPack, (at, (tier, text)): (usize, &(&str, &str))| {
            pack.write(tier, &format!("{at}.txt"), text)
        };
        let report = texts.iter().enumerate().fold(TestPack::empty(), write).ask("The Orm fought");
        assert_eq!((report.verdict(), report.mended()), (verdict, vec![]), "{texts:?}");
    }
}

#[test]
fn later_rounds_reach_passages_that_share_no_word_with_the_question() {
    let lines = [
        "The bell was stolen from the chapel of Varn.",
        "Old maps place Varn beside a marsh.",
        "Rain is rare.",
    ];
    let twist = "In truth the monks of Varn had melted it down.";
    let far = (0..3).map(|number| format!("Pilgrims praise Varn, Varn, Varn {number}."));
    let texts = lines.into_iter().map(str::to_owned).chain(far).chain([twist.to_owned()]);
    let corpus: String = texts
        .enumerate()
        .map(|(id, text)| format!("{}\n", json!({"id": id.to_string(), "text": text})))
        .collect();
    let report =
        TestPack::empty().write("canon", "a.jsonl", &corpus).ask("Why was the bell stolen?");
    let trail = list(&report.output(ANALYSIS)["evidence_trail"]);
    assert!(trail.iter().any(|item| item["found_by"] == "names"));
    assert!(trail.iter().any(|item| item["found_by"] == "counter" && item["quote"] == twist));
    assert!(trail.iter().all(|item| item["id"] != "2"));
    assert_eq!(report.verdict(), "Undetermined");
}

#[test]
fn each_intent_changes_the_report_in_both_languages() {
    let pack = TestPack::mystery();
    for (intent, fourth) in [
        (Intent::Standard, "hypotheses"),
        (Intent::Compare, "comparison"),
        (Intent::Risk, "risks"),
        (Intent::Explain, "working"),
        (Intent::Degraded, "hypotheses"),
    ] {
        for language in [Language::En, Language::Vi] {
            let report = pack.ask_with("Local only: Corvin Ashe owned the Petrel", |spec| {
                spec.decision.intent = intent;
                spec.decision.language = language;
            });
            assert_eq!(
                (report.verdict(), report.sections()[3], report.mended()),
                ("Confirmed", fourth, vec![])
            );
            assert_eq!(
                report.json["degradation"]["level"],
                if intent == Intent::Degraded { 2 } else { 0 }
            );
            let heading = if language == Language::En {
                "## Canon evidence"
            } else {
                "## Bằng chứng chính thống"
            };
            assert!(report.markdown.contains(heading));
            assert_eq!(report.markdown.contains("(canon)"), language == Language::En);
        }
    }
}

#[test]
fn without_a_corpus_a_given_cipher_is_still_read() {
    let report = TestPack::empty().ask_with("What does the note say?", |spec| {
        spec.request
            .inputs
            .insert("cipher_candidates".into(), json!("VGhlIGtleSBpcyB1bmRlciB0aGUgYmVsbA=="));
    });
    assert_eq!(
        (report.verdict(), &report.json["ok"], report.mended()),
        ("Undetermined", &json!(true), vec![])
    );
    assert_eq!(
        (&report.json["degradation"]["level"], &report.json["evidence"]),
        (&json!(3), &json!([]))
    );
    assert!(
        report.markdown.contains("The key is under the bell")
            && report.markdown.contains("Supply the game's own text")
    );
}

#[test]
fn rivals_are_tested_and_bad_ones_refused() {
    let pack = TestPack::mystery();
    let with = |rivals: Value| {
        let plan = |spec: &mut RunSpec| drop(spec.request.inputs.insert("rivals".into(), rivals));
        pack.run("Wren owned the Petrel", plan, |_, _| {})
    };
    let report = with(json!(["Corvin Ashe owned the Petrel"])).unwrap();
    assert_eq!(
        (report.verdict(), &report.output(ADVISOR)["hypotheses"][2]["verdict"]),
        ("Undetermined", &json!("Confirmed"))
    );
    assert_eq!(with(json!([{}])).err().unwrap().cause, Cause::BadInput);
}

#[test]
fn a_failed_step_still_gives_a_report() {
    let pack = TestPack::mystery();
    for (failed, verdict, level) in [
        (ANALYSIS, "Undetermined", 4),
        (ADVISOR, "Undetermined", 4),
        (EVIDENCE, "Confirmed", 1),
        (KNOWLEDGE, "Confirmed", 1),
    ] {
        let fail = |skill: &str, output: &mut Value| drop((skill == failed).then(|| output.take()));
        let report = pack.run("Corvin Ashe owned the Petrel", |_| {}, fail).unwrap();
        assert_eq!((report.verdict(), report.mended()), (verdict, vec![]), "{failed}");
        assert_eq!(
            (&report.json["ok"], &report.json["degradation"]["level"]),
            (&json!(level < 4), &json!(level))
        );
    }
}

#[test]
fn quotes_stay_text_and_link_to_their_passages() {
    let text = "The bell <script>x</script> rang for [Ilse](https://a.example) and Tobin.\n# Then silence.";
    let corpus = json!({"id": "a", "title": "<img src=x>", "text": text}).to_string();
    let report = TestPack::empty().write("canon", "a.jsonl", &corpus).ask("Why did the bell ring?");
    assert_eq!(report.json["evidence"][0]["quote"], text);
    assert!(
        !report.html.contains("<script")
            && !report.html.contains("<img")
            && !report.markdown.contains("\n# Then")
    );
    assert!(
        report.html.contains("href=\"#passage-1\"") && report.html.contains("id=\"passage-1\"")
    );
}

#[test]
fn knowledge_runs_beside_core_analysis_only_when_asked() {
    let waits = |is_parallel| {
        let resources = Resources {
            parallel_knowledge: is_parallel,
            ..resources(Path::new(""), Arc::new(MemoryStore::default()))
        };
        let mut registry = Registry::default();
        let services = Services::of(&TestPack::empty().registry).unwrap();
        services.register_tools(&mut registry).unwrap();
        crate::register(&mut registry, &services, resources).unwrap();
        registry.packs()[0].step(KNOWLEDGE).unwrap().after.contains(&ANALYSIS)
    };
    assert_eq!((waits(true), waits(false)), (false, true));
}

#[test]
fn many_repeats_do_not_hide_one_denial() {
    let barks: String =
        (0..60).map(|day| format!("The Orm fought. It is day {day}.\n\n")).collect();
    let denial =
        "The river rose that spring and the mill stood idle for weeks. The Orm did not fight.";
    let report = TestPack::empty().write("canon", "a.txt", &(barks + denial)).ask("The Orm fought");
    assert_eq!((report.verdict(), report.mended()), ("Contested", vec![]));
    assert_eq!(report.json["evidence"][1]["quote"], "The Orm did not fight.");
}

#[test]
fn what_the_text_sets_apart_takes_no_stance() {
    let cues = "1\n00:00:01,000 --> 00:00:02,000\nThey want you to think...\n\n\
        2\n00:00:02,100 --> 00:00:04,000\n...The Orm fought.\n";
    for (name, text, verdict) in [
        ("a.srt", cues, "Undetermined"),
        ("a.txt", "These claims are false:\n\nThe Orm fought.", "Undetermined"),
        ("a.txt", "I will never believe that\nThe Orm fought.", "Undetermined"),
        ("a.wiki", "{{Non-canon}}\nThe Orm fought.", "Undetermined"),
        ("a.wiki", "== Cut content ==\nThe Orm fought.", "Undetermined"),
        ("a.wiki", "== Later ==\n{{Unused|section}}\nThe Orm fought.", "Undetermined"),
        (
            "a.wiki",
            "The Orm fought.\n== Keys ==\n{{Cut content}}\n* Silver key {{Unused}}",
            "Confirmed",
        ),
        ("a.wiki", "{{Spoiler}}The Orm fought{{Ref}}.", "Confirmed"),
        ("a.md", "# Beta Station\n\nMain story\n\nThe Orm fought.", "Confirmed"),
        ("a.txt", "That year went so:\n\nThe Orm fought.", "Confirmed"),
    ] {
        assert_eq!(
            TestPack::empty().write("canon", name, text).ask("The Orm fought").verdict(),
            verdict,
            "{text}"
        );
    }
}

#[test]
fn notes_cut_lines_and_choices_never_confirm() {
    let wrong: Vec<_> = [
        ("a.html", r#"<style>.c1{text-decoration:line-through}</style><p><span class="c0 c1">The Orm fought.</span></p><p>Rain.</p>"#),
        ("a.html", r##"<p>Rain.</p><div class="c5"><p><a href="#cmnt_ref1" id="cmnt1">[a]</a><span>Hm. The Orm fought.</span></p></div>"##),
        ("a.json", r#"{"intro": "The tide came in.", "intro_note": "The Orm fought."}"#),
        ("a.json", r#"[{"text": "The tide came in."}, {"text": "The Orm fought.", "unused": true}]"#),
        ("a.json", r#"{"text": "The tide came in.", "options": [{"text": "The Orm fought."}]}"#),
        ("a.json", r#"{"text": "The tide came in.", "choices": ["The Orm fought."]}"#),
        ("a.csv", "id,text,Writer Intent\nk1,The tide came in.,The Orm fought."),
        ("a.csv", "id,text\nk1,The tide came in.\n#k2,The Orm fought."),
        ("a.csv", "id,text,cut\n1,The Orm fought.,TRUE\n2,The tide came in.,FALSE"),
        ("a.md", "---\nsummary: A twist. The Orm fought.\n---\nRain fell."),
        ("a.md", "Rain fell.\n\n> [!todo] Ask about this.\n> The Orm fought."),
        ("a.md", "# Story\n## Rejected ideas\n### Act one\nThe Orm fought."),
        ("a.wiki", "The Orm fought.{{Disputed|date=May}}"),
        ("a.txt", "The Orm fought (unconfirmed)."),
        ("a.txt", "The Orm fought.\n\nThat was a lie."),
    ]
    .into_iter()
    .filter(|(name, text)| TestPack::empty().write("canon", name, text).ask("The Orm fought").verdict() == "Confirmed")
    .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_speaker_can_take_back_their_word_without_repeating_it() {
    for (later, verdict) in [
        ("NIKO: Elsa and I lied about Jonas.", "Contested"),
        ("NIKO: I made it all up about Jonas.", "Contested"),
        ("NIKO: I lied about my age.", "Confirmed"),
    ] {
        let script =
            format!("NIKO: Jonas Pike burned the mill.\n\nELSA: It rains. It pours.\n\n{later}");
        let report =
            TestPack::empty().write("canon", "a.txt", &script).ask("Jonas Pike burned the mill");
        assert_eq!(report.verdict(), verdict, "{later}");
    }
}

#[test]
fn one_branch_or_one_speaker_answers_in_part() {
    for (name, text, words) in [
        ("a.rpy", "label a:\n    if spared:\n        \"The Orm fought.\"\n", "one branch"),
        ("a.csv", "Speaker,Text\nMIRA,The Orm fought.\nMira,The Orm fought.", "Only a character"),
    ] {
        let report = TestPack::empty().write("canon", name, text).ask("The Orm fought");
        let answer = &report.json["answer"];
        assert!(
            answer["status"] == "partly" && answer["text"].as_str().unwrap().contains(words),
            "{answer}"
        );
    }
}
