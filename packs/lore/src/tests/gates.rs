//! Each of the pack's gates catches a step that misbehaves, and the report then takes no stance.

use serde_json::json;

use super::*;
use questline_pack::names::{ADVISOR, ANALYSIS};

fn tampered(query: &str, step: &str, tamper: impl Fn(&mut Value)) -> Published {
    let on_step = |skill: &str, output: &mut Value| {
        if skill == step {
            tamper(output);
        }
    };
    let report = TestPack::mystery().run(query, |_| {}, on_step).unwrap();
    assert_eq!(
        (report.verdict(), &report.json["degradation"]["level"]),
        ("Undetermined", &json!(1))
    );
    assert!(!report.markdown.contains("**Confirmed"));
    report
}

const TRUE: &str = "Corvin Ashe owned the Petrel";
const INVENTED: &str = "Corvin Ashe confessed.";

#[test]
fn g1_drops_a_quote_that_the_corpus_does_not_hold() {
    let by_analysis = tampered(TRUE, ANALYSIS, |output| {
        output["evidence_trail"][1]["quote"] = json!(INVENTED);
        output["evidence_trail"][1]["passage"] = json!(INVENTED);
    });
    let by_advisor = tampered(TRUE, ADVISOR, |output| {
        output["hypotheses"][0]["judgements"][0]["quote"] = json!(INVENTED)
    });
    for report in [by_analysis, by_advisor] {
        assert_eq!(report.mended(), ["G1"]);
        let evidence = report.json["evidence"].to_string();
        assert!(evidence.contains(TRUE));
        assert!(
            [&report.html, &report.markdown, &evidence].iter().all(|page| !page.contains(INVENTED))
        );
    }
}

#[test]
fn g2_refuses_datamined_text_passed_off_as_canon() {
    let relabelled = tampered("The hold was empty", ANALYSIS, |output| {
        output["evidence_trail"][0]["tier"] = json!("canon")
    });
    assert_eq!(relabelled.mended(), ["G2"]);
    assert!(!relabelled.json["evidence"].to_string().contains("unused_strings"));
    let promoted = tampered("The hold was empty", ADVISOR, |output| {
        output["hypotheses"][0]["verdict"] = json!("Confirmed")
    });
    assert_eq!(promoted.mended(), ["G2"]);
}

#[test]
fn g3_refuses_a_verdict_without_a_counter_search() {
    let drop_round = |output: &mut Value| {
        output["searches"].as_array_mut().unwrap().retain(|own| own["round"] != "counter")
    };
    assert_eq!(tampered(TRUE, ANALYSIS, drop_round).mended(), ["G3"]);
}

#[test]
fn g4_refuses_confidence_that_was_not_earned() {
    assert_eq!(
        tampered(TRUE, ADVISOR, |output| output["confidence"] = json!("high")).mended(),
        ["G4"]
    );
    let unfounded = |output: &mut Value| output["hypotheses"][0]["verdict"] = json!("Supported");
    assert_eq!(tampered("Wren is a spy", ADVISOR, unfounded).mended(), ["G4"]);
}
