//! Scripts: who speaks, in which scene, and on which path.

use super::read_bytes;
use crate::corpus::Flow;

/// Each passage as `scene | speaker | flow | text`.
fn lines(name: &str, source: &str) -> Vec<String> {
    let mut rows = Vec::new();
    for passage in read_bytes(name, source.as_bytes()).unwrap().passages {
        let flow = match passage.flow {
            Flow::Main => "main",
            Flow::Branch => "branch",
            Flow::Choice => "choice",
        };
        let scene = passage.scene.unwrap_or_default();
        let speaker = passage.speaker.unwrap_or_default();
        rows.push(format!("{scene} | {speaker} | {flow} | {}", passage.text));
    }
    rows
}

pub(super) const RENPY: &str = r#"define m = Character(_("Mirel"), color="c8e0ff")
init python:
    """It's a docstring, not a line."""
    secret = "Vale lied."
screen hud():
    text "Not a line."
label quay(arrived=True):
    play music "the tide.ogg"
    sfx "door.ogg"
    $ notes = [
        "Nor is this.",
    ]
    m @ sad "Nobody thinks," # Vale's secret.
    extend " that [player.name] {s}lied{/s} slept at 100%%."
    "Old Tam" 'The bell
        rang.' with vpunch
    menu:
        "What now?"
        "Wait." if calm:
            m "Good."
    if calm:
        "Dawn came."
    """
    One.

    Two.
    """
translate french quay_1a2b:
    # m "Good."
    m "Bien."
translate french strings:
    old "Wait."
    new "Attendre."
"#;

#[test]
fn renpy_gives_what_is_said_and_no_code() {
    let expected = [
        "quay | Mirel | main | Nobody thinks, that […] [struck out: lied] slept at 100%.",
        "quay | Old Tam | main | The bell rang.",
        "quay |  | main | What now?",
        "quay |  | choice | Wait.",
        "quay | Mirel | branch | Good.",
        "quay |  | branch | Dawn came.",
        "quay |  | main | One.",
        "quay |  | main | Two.",
        "quay_1a2b | Mirel | main | Bien.",
        "strings |  | main | Wait.",
        "strings |  | main | Attendre.",
    ];
    assert_eq!(lines("a.rpy", RENPY), expected);
}

#[test]
fn a_renpy_speaker_may_be_defined_in_another_file() {
    let files: [(&str, &[u8]); 2] = [
        ("a.rpy", b"label a:\n    v \"Run.\"\n    n \"She ran.\"\n"),
        ("b.rpy", b"define v = Character(\"Vale\")\ndefine n = Character(None, kind=nvl)\n"),
    ];
    let corpus = read_bytes("game/", &super::folder(&files)).unwrap();
    let speakers: Vec<_> = corpus.passages.iter().map(|p| p.speaker.as_deref()).collect();
    assert_eq!(speakers, [Some("Vale"), None]);
    assert_eq!(corpus.skipped, []);
}

pub(super) const INK: &str = r"LIST moods = calm, (angry)
=== gate ===
= dusk
Mara: The king is {alive: well|dead}. # mood: grim
We paid {coins} for crate \#4 <>
~ coins = 0
at the ford. -> paid ->
* (ask) {not paid} Hello[.], old friend.
    * * [Bow] -> bow
    He nods.
- Night fell. // Vale lied.
{ coins > 3:
    We ate.
- else:
    We starved.
}
We slept. #speaker: Tam
=== function half(x) ===
~ return x / 2
";

#[test]
fn ink_gives_each_wording_of_a_line() {
    let expected = [
        "gate.dusk | Mara | branch | The king is well.",
        "gate.dusk | Mara | branch | The king is dead.",
        "gate.dusk |  | main | We paid […] for crate #4 at the ford.",
        "gate.dusk |  | choice | Hello.",
        "gate.dusk |  | branch | Hello, old friend.",
        "gate.dusk |  | choice | Bow",
        "gate.dusk |  | branch | He nods.",
        "gate.dusk |  | main | Night fell.",
        "gate.dusk |  | branch | We ate.",
        "gate.dusk |  | branch | We starved.",
        "gate.dusk | Tam | main | We slept.",
    ];
    assert_eq!(lines("a.ink", INK), expected);
}

pub(super) const INK_JSON: &str = r##"{"inkVersion":21,"root":["done",{"gate":[[
    "^The king is ","ev",{"VAR?":"alive"},"/ev",
    [{"->":".^.b","c":true},{"b":["^well",{"->":"x"},null]}],
    [{"->":".^.b"},{"b":["^dead",{"->":"x"},null]}],"nop","^.","\n",
    "^We paid ","ev",{"VAR?":"coins"},"out","/ev","^ coins.",{"#":"Vale lied."},"\n",
    "ev","str","^Vale hid.","/str","/ev",{"VAR=":"secret"},
    ["ev","str",{"->":".^.s"},"/str","str","^.","/str","/ev",{"*":".^.^.c-0"},{"s":["^Hello",null]}],
    ["ev","str",{"->":".^.s"},"/str","/ev",{"*":".^.^.c-1"},{"s":["^Vale is a spy.",null]}],
    {"c-0":[{"->":".^.^.1.s"},"^, old friend.","\n",null],"c-1":[{"->":".^.^.2.s"},"\n",null],
    "g-0":["^Night fell.","\n",null]}],null]}]}"##;

#[test]
fn compiled_ink_reads_like_its_source() {
    let expected = [
        "gate |  | branch | The king is well.",
        "gate |  | branch | The king is dead.",
        "gate |  | main | We paid […] coins.",
        "gate |  | choice | Hello.",
        "gate |  | choice | Vale is a spy.",
        "gate |  | branch | Hello, old friend.",
        "gate |  | main | Night fell.",
    ];
    assert_eq!(lines("a.json", INK_JSON), expected);
}

pub(super) const YARN: &str = r"title: Dome
note: Vale lied.
---
old guard: You owe {$debt} [wave]coins[/wave] for crate \#4. #line:1
<<if $paid>>
    Go in.
<<else>>
    Go away.
<<endif>>
-> Pay <<if $rich>>
    Nessa: Thanks. // Vale lied.
Night fell.
===
";

#[test]
fn yarn_follows_options_and_conditions() {
    let expected = [
        "Dome | old guard | main | You owe […] coins for crate #4.",
        "Dome |  | branch | Go in.",
        "Dome |  | branch | Go away.",
        "Dome |  | choice | Pay",
        "Dome | Nessa | branch | Thanks.",
        "Dome |  | main | Night fell.",
    ];
    assert_eq!(lines("a.yarn", YARN), expected);
    assert_eq!(lines("a.yarn.txt", YARN), expected);
}

pub(super) const TWEE: &str = r#":: Style [stylesheet]
body { color: red }
:: Ford
The king is <<if $hp > 0>>well<<else>>dead<</if>>.
/% Vale lied.

Twice. %/<<set $a to "x >> y">>$name paid ==ten== //nine// coins.
<<link "Cross">><<goto "Bank">><</link>>
[[Bank<-Swim]] | [[Wait]]
"#;
const HARLOWE: &str = r#":: Ford
(set: $note to "Vale (he lied")The king is (if: $hp > 0)[well] (else:)[dead].
$name paid ~~ten~~ |sum>[''nine''] coins.<!-- Vale lied. -->
[[Cross->Bank]]
[[Bank<-Swim]] [[Wait]]
"#;

#[test]
fn twine_reads_alike_in_each_story_format_and_when_published() {
    let expected = [
        "Ford |  | branch | The king is well.",
        "Ford |  | branch | The king is dead.",
        "Ford |  | main | […] paid [struck out: ten] nine coins.",
        "Ford |  | choice | Cross",
        "Ford |  | choice | Swim",
        "Ford |  | choice | Wait",
    ];
    assert_eq!(lines("a.twee", TWEE), expected);
    assert_eq!(lines("a.tw", HARLOWE), expected);
    let body = html_escape::encode_safe(HARLOWE.split_once('\n').unwrap().1);
    let page = format!(
        r#"<html><tw-storydata name="A" format="Harlowe"><script>// Vale lied.</script>
        <tw-passagedata pid="1" name="Ford" tags="">{body}</tw-passagedata></tw-storydata>"#
    );
    assert_eq!(lines("a.html", &page), expected);
    let chapbook =
        ":: Ford\nsecret: 'Vale lied.'\n--\nNight fell.\n[note]\nVale lied.\n[if key]\nIt opens.";
    let expected = ["Ford |  | main | Night fell.", "Ford |  | branch | It opens."];
    assert_eq!(lines("a.twee", chapbook), expected);
}
