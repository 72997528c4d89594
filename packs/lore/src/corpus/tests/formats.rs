//! One sample of each format, and the passages that it gives.

use super::read_bytes;

const TEXT: &str =
    "The lamp was lit at dusk, as it had been on every\nnight before.\n\nMARA: Ai đó?\n";
const MARKDOWN: &str = "# Vale\n\nA *keeper* of [the light](x.md).\n\n## Ships\n\n| Name | Crew |\n|-|-|\n| Heron | 12 |\n";
const HTML: &str = "<title>Vale</title><script>x</script><nav>Home</nav>\n<p>A <b>keeper</b> &amp; liar.\n\
    <table><tr><th>Born</th><td>1203</td></tr></table>";
const WIKI: &str = "{{Infobox person\n| image = a.png\n| born = 1203\n| ships = [[Heron]]<br>Tern\n}}\n\
    '''Vale''' served [[Mara Voss|the Admiral]].<ref>Log, day 3.</ref>\n== Words ==\n\
    {{Quote|I saw ''nothing''.|Vale}}\n{|\n! Ship !! Crew\n|-\n| style=\"x\" | Heron || 12\n|}\n";
const DUMP: &str = "<mediawiki><page><title>Vale</title><ns>0</ns><revision>\n\
    <text>A &lt;b&gt;keeper&lt;/b&gt;.</text></revision></page>\n\
    <page><title>Keeper</title><ns>0</ns><revision><text>#REDIRECT [[Vale]]</text></revision></page>\n\
    <page><title>Talk:Vale</title><ns>1</ns><revision><text>He lied!</text></revision></page></mediawiki>";
const JSON: &str = r#"{"npcs": [{"name": "Vale", "born": 1203, "icon": "ui/vale.png", // a note
    "lines": [{"speaker": "Mara", "text": "<color=red>Run</color>, <first_name>!"},]}]}"#;
const CSV: &str = "Act one;;\nID;Speaker;Text\n\nl1;Mara;Run, Vale, run!\n";
const ANDROID: &str =
    "<resources>\n<string name=\"warn\">Don\\'t <b>look</b> down.</string></resources>";
const XLIFF: &str = "<xliff version=\"1.2\"><file original=\"a\"><body><trans-unit id=\"1\">\n\
    <source>Run!</source><target>Chạy đi!</target><note>Shouted</note></trans-unit></body></file></xliff>";
const GETTEXT: &str = "msgid \"\"\nmsgstr \"Language: vi\\n\"\n\n#. [message]: speaker=Mara\n\
    msgid \"One <i>ship</i>\"\nmsgid_plural \"Many ships\"\nmsgstr[0] \"Con \"\n\"tàu\"\n";
const SUBRIP: &str = "1\n00:00:01,000 --> 00:00:02,000\n<i>I saw the</i>\n\n2\n00:00:02,000 --> 00:00:03,000\nlight go out.\n";
const WEBVTT: &str = "WEBVTT\n\nNOTE draft\n\n00:01.000 --> 00:02.000 line:0\n<v Mara>Run!</v>\n";
const SUBSTATION: &str =
    "[Events]\nDialogue: 0,0:00:01.00,0:00:02.00,Main,Mara,0,0,0,,{\\i1}Run,\\NVale!\n";

pub(super) const SAMPLES: [(&str, &str); 13] = [
    ("log.txt", TEXT),
    ("a.md", MARKDOWN),
    ("a.html", HTML),
    ("Vale.wiki", WIKI),
    ("dump.xml", DUMP),
    ("a.json", JSON),
    ("a.csv", CSV),
    ("strings.xml", ANDROID),
    ("a.xlf", XLIFF),
    ("a.po", GETTEXT),
    ("a.srt", SUBRIP),
    ("a.vtt", WEBVTT),
    ("a.ass", SUBSTATION),
];

/// Each passage as `title | speaker | location | text`, in the order of the samples.
const PASSAGES: [&[&str]; 13] = [
    &[
        "log |  | lines 1-2 | The lamp was lit at dusk, as it had been on every night before.",
        "log | MARA | line 4 | MARA: Ai đó?",
    ],
    &[
        "Vale |  | line 3 | A keeper of the light.",
        "Vale: Ships |  | section \"Ships\", line 9 | Name: Heron; Crew: 12",
    ],
    &["Vale |  | line 2 | A keeper & liar.", "Vale |  | line 3 | Born: 1203"],
    &[
        "Vale |  | lines 1-5 | born: 1203\nships: Heron, Tern",
        "Vale |  | line 6 | Vale served the Admiral.",
        "Vale |  | line 6 | Log, day 3.",
        "Vale: Words | Vale | section \"Words\", line 8 | I saw nothing.",
        "Vale: Words |  | section \"Words\", line 12 | Ship: Heron; Crew: 12",
    ],
    &["Vale |  | page \"Vale\", line 2 | A keeper."],
    &[
        "Vale |  | $.npcs[0] | name: Vale\nborn: 1203",
        "Vale | Mara | $.npcs[0].lines[0].text | Run, […]!",
    ],
    &[" |  | line 1, column 1 | Act one", " | Mara | line 4, column \"Text\" | Run, Vale, run!"],
    &["warn |  | line 2, /resources/string[@name=\"warn\"] | Don't look down."],
    &[
        " |  | line 2, /xliff/file/body/trans-unit[@id=\"1\"]/source | Run!",
        " |  | line 2, /xliff/file/body/trans-unit[@id=\"1\"]/target | Chạy đi!",
    ],
    &[
        " | Mara | line 5, msgid | One ship",
        " | Mara | line 6, msgid_plural | Many ships",
        " | Mara | lines 7-8, msgstr[0] | Con tàu",
    ],
    &["a |  | 00:00:01,000 to 00:00:03,000, lines 3-7 | I saw the light go out."],
    &["a | Mara | 00:01.000 to 00:02.000, line 6 | Run!"],
    &["a | Mara | 0:00:01.00 to 0:00:02.00, line 2 | Run, Vale!"],
];

#[test]
fn each_format_gives_clean_located_passages() {
    let mut differences = Vec::new();
    for ((name, text), expected) in SAMPLES.into_iter().zip(PASSAGES) {
        let passages = read_bytes(name, text.as_bytes()).unwrap().passages.into_iter();
        let rows = passages.map(|p| {
            [p.title.unwrap_or_default(), p.speaker.unwrap_or_default(), p.location, p.text]
                .join(" | ")
        });
        let rows: Vec<String> = rows.collect();
        if rows != expected {
            differences.push((name, rows));
        }
    }
    assert!(differences.is_empty(), "{differences:#?}");
}

#[test]
fn wikis_give_aliases_and_leave_out_talk_pages() {
    let pair = |alias: &str, name: &str| (alias.to_owned(), name.to_owned());
    let page = read_bytes("Vale.wiki", WIKI.as_bytes()).unwrap();
    assert_eq!(page.aliases, [pair("the Admiral", "Mara Voss")]);
    let dump = read_bytes("dump.xml", DUMP.as_bytes()).unwrap();
    assert_eq!(dump.aliases, [pair("Keeper", "Vale")]);
    assert!(dump.skipped[0].reason.to_string().contains("Talk namespace"));
}

fn only_text(name: &str, source: &str) -> String {
    read_bytes(name, source.as_bytes()).unwrap().passages.remove(0).text
}

#[test]
fn struck_text_is_marked_in_every_format_that_has_it() {
    for (name, source) in [
        ("a.md", "Vale ~~lied~~ slept."),
        ("a.html", "<p>Vale <del>lied</del> slept."),
        ("a.wiki", "Vale <s>lied</s> slept."),
        ("a.wiki", "Vale {{Strikethrough|lied}} slept."),
        ("a.wiki", "Vale <span style='text-decoration: line-through'>lied</span> slept."),
        ("a.html", "<p>Vale <span style='text-decoration:line-through'>lied</span> slept."),
        ("a.json", r#"{"text": "Vale <s>lied</s> slept."}"#),
    ] {
        assert_eq!(only_text(name, source), "Vale [struck out: lied] slept.", "{name}");
    }
}

#[test]
fn a_short_slot_is_bracketed_and_prose_between_angles_is_kept() {
    assert_eq!(only_text("a.txt", "It reads <torn off> here."), "It reads [torn off] here.");
    let prose = "If tide <moon and wind> sail, we wait.";
    assert_eq!(only_text("a.txt", prose), prose);
}

#[test]
fn templates_and_styles_keep_their_meaning() {
    for (source, text) in [
        ("{{Infobox\n| status = {{Deceased}}\n}}", "status: [Deceased]"),
        ("{{Spoiler}}\n{{Vale}} is {{Not}} here.", "[Vale] is [Not] here."),
        ("It has 10<sup>3</sup> men and 1{{frac|1|2}} ships.", "It has 10^3 men and 1 1/2 ships."),
        ("{{Convert|5|to|10|km|mi}} or {{cvt|6|ft|2|in|m}}", "5 to 10 km or 6 ft 2 in"),
        (
            "{{val|9.5|u=t}} in {{circa|1200}}, {{FORMATNUM: 12000 }} men",
            "9.5 t in c. 1200, 12000 men",
        ),
        ("Born {{birth date|1203|4|5|df=y}}.", "Born 1203-4-5."),
        ("<gallery>\nA.png|Vale at the gate\n</gallery>", "Vale at the gate"),
    ] {
        assert_eq!(only_text("a.wiki", source), text);
    }
    assert_eq!(
        only_text("a.html", "<p>10<sup>3</sup> men, 4<sup>th</sup> rank"),
        "10^3 men, 4th rank"
    );
}

#[test]
fn merged_cells_keep_their_labels() {
    let wiki = "{|\n! rowspan=2 | Ship !! colspan=\"2\" | Crew\n|-\n! Min !! Max\n|-\n\
        | rowspan=\"2\" | Heron || 3 || 9\n|-\n| 4 || 8\n|}";
    let html = "<table><tr><th rowspan=2>Ship<th colspan=2>Crew<tr><th>Min<th>Max\
        <tr><td rowspan=2>Heron<td>3<td>9<tr><td>4<td>8</table>";
    let rows = "Ship: Heron; Crew Min: 3; Crew Max: 9\nShip: Heron; Crew Min: 4; Crew Max: 8";
    assert_eq!([only_text("a.wiki", wiki), only_text("a.html", html)], [rows; 2]);
    let ragged = "<table><tr><th>Ship<th>Fate<tr><td rowspan=2>Heron<td rowspan=2>Sunk<tr></tr>\
        <tr><td>Tern<td colspan=9>Afloat</table>";
    assert_eq!(only_text("a.html", ragged), "Ship: Heron; Fate: Sunk\nShip: Tern; Fate: Afloat");
}

#[test]
fn the_lines_of_a_message_box_are_one_passage() {
    let events = r#"{"list": [{"code": 101, "parameters": ["Actor1", 0, 0, 2, "Mara"]},
        {"code": 401, "parameters": ["I doubt that"]}, {"code": 401, "parameters": ["Vale slept."]}]}"#;
    let passage = read_bytes("Map001.json", events.as_bytes()).unwrap().passages.remove(0);
    assert_eq!(
        (passage.speaker.as_deref(), &*passage.text),
        (Some("Mara"), "I doubt that Vale slept.")
    );
}
