//! String tables, chat exports, presets and jq.

use super::{read_bytes, read_with, texts};
use crate::corpus::ReadOptions;

const SHOWN: &str = "Vale lit the lamp for […].";

/// Each has one text for players, and a note that says "lied".
pub(super) const TABLES: [(&str, &str); 27] = [
    ("a.properties", "# Vale lied.\n! Vale lied.\nlamp : Vale lit \\\n  the l\\u0061mp for {0}.\n"),
    ("a.lang", "# Vale lied.\nlamp=§6Vale§r lit the lamp for %1$s.\t# Vale lied.\n"),
    ("a.int", "[Lamp]\n; Vale lied.\nLamp=\"Vale lit the lamp for %s.\" ; Vale lied.\n"),
    ("mod_english.txt", "$Lamp\tVale lit the lamp for {}.\n; Vale lied.\n"),
    ("a.strings", "/* \"a\" = \"Vale lied.\"; */\n\"lamp\" = \"Vale lit the lamp for %@.\";\n"),
    (
        "a.txt",
        "\"lang\" {\n\"Language\" \"English\"\n\"Tokens\" {\n\"lamp\" \"Vale lit the lamp for {name}.\" // Vale lied.\n}}",
    ),
    ("a.ftl", "# Vale lied.\nlamp =\n    Vale lit the\n    lamp for { $name }.\n"),
    (
        "a_l_english.yml",
        "l_english:\n lamp:0 \"#Y Vale#! lit the lamp for [Root.GetName].\" # \"Vale\" lied.\n",
    ),
    ("en.yml", "en:\n  # Vale lied.\n  lamp: Vale lit the lamp for %{name}. # Vale lied.\n"),
    (
        "en.toml",
        "# Vale lied.\n[lamp]\ndescription = \"Vale lied.\"\ntext = \"Vale lit the lamp for {{.Name}}.\"\n",
    ),
    (
        "a.asset",
        "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!114 &1\nMonoBehaviour:\n  m_TableData:\n  - m_Id: 7\n    m_Localized: Vale lit the lamp for {0:list:{}|, }.\n  references:\n    m_CommentText: Vale lied.\n",
    ),
    (
        "en_us.json",
        r#"{"_comment": "Vale lied.", "a.lamp": "Vale lit the lamp for %s.", "a.icon": "ui/lamp.png"}"#,
    ),
    (
        "messages.json",
        r#"{"lamp": {"message": "Vale lit the lamp for $NAME$.", "description": "Vale lied.", "placeholders": {"name": {"example": "Vale lied."}}}}"#,
    ),
    (
        "a.json",
        r#"[{"name": "Lamp", "lines": ["Vale lit the lamp for {{name}}."], "notes": ["Vale lied."], "devNote": "Vale lied."}]"#,
    ),
    (
        "a.arb",
        r#"{"@@locale": "en", "lamp": "Vale lit the lamp for {name}.", "@lamp": {"description": "Vale lied."}}"#,
    ),
    (
        "a.xcstrings",
        r#"{"sourceLanguage": "en", "strings": {"lamp": {"comment": "Vale lied.", "localizations": {"en": {"stringUnit": {"state": "new", "value": "Vale lit the lamp for %lld."}}}}}}"#,
    ),
    (
        "Map1.json",
        r#"{"list": [{"code": 108, "parameters": ["Vale lied."]}, {"code": 401, "parameters": ["Vale lit the lamp for \\N[1]."]}]}"#,
    ),
    ("godot.csv", "keys,en,_about\nLAMP,[b]Vale[/b] lit the lamp for {name}.,Vale lied.\n"),
    (
        "unreal.csv",
        "Key,SourceString,Mood\nLamp,<Hero>Vale</> lit the lamp for {Name}.,Vale lied.\n",
    ),
    (
        "own.csv",
        "ID;Description;English;Notes for translators\nLAMP;Vale lied.;Vale lit the lamp for [PLAYER_NAME].;Vale lied.\n//OLD;;Vale lied.;\n",
    ),
    (
        "strings.xml",
        "<resources><!-- Vale lied. --><string name=\"lamp\">Vale lit the lamp for <xliff:g id=\"a\">%1$s</xliff:g>.</string></resources>",
    ),
    (
        "a.xlf",
        "<xliff version=\"2.0\"><file><notes><note>Vale lied.</note></notes><unit id=\"1\"><segment><source>Vale lit the lamp for <ph id=\"1\"/>.</source></segment></unit></file></xliff>",
    ),
    (
        "a.resx",
        "<root><data name=\"Lamp\"><value>Vale lit the lamp for {0}.</value><comment>Vale lied.</comment></data></root>",
    ),
    (
        "a.ts",
        "<TS><context><name>Lamp</name><message><source>Vale lit the lamp for %1.</source><extracomment>Vale lied.</extracomment></message><message><source>Vale lied.</source><translation type=\"vanished\"/></message></context></TS>",
    ),
    (
        "own.xml",
        "<lines><line id=\"1\" note=\"Vale lied.\">Vale lit the lamp for $hero.</line></lines>",
    ),
    (
        "chat.csv",
        "AuthorID,Author,Date,Content,Attachments,Reactions\n1,ana,2025-01-01,**Vale** lit the *lamp* for <@12>.,,lied (2)\n",
    ),
    (
        "chat.txt",
        "=====\nGuild: A\nChannel: B\nTopic: Vale lied.\n=====\n\n[1/1/2025 7:04 PM] ana\nVale lit the ||lamp|| for <#12>.\n\n{Reactions}\nlied\n",
    ),
];

#[test]
fn a_table_gives_its_text_without_notes_markup_or_placeholders() {
    let read = TABLES.map(|(name, source)| (name, texts(name, source)));
    let wrong: Vec<_> = read.iter().filter(|(_, texts)| *texts != [SHOWN]).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn notes_and_descriptions_that_players_read_are_kept() {
    let item = r#"{"name": "Lamp", "description": "Vale lit it.", "text": "It burns."}"#;
    assert_eq!(texts("a.json", item), ["Vale lit it.", "It burns."]);
    assert_eq!(
        texts("a.json", r#"{"notes": [{"title": "Day 1", "text": "No ships."}]}"#),
        ["No ships."]
    );
    assert_eq!(texts("a.lang", "keeper_note=No ships.\n"), ["No ships."]);
    assert_eq!(
        texts("a.txt", "It cost $5, 50% of [sighs] all."),
        ["It cost $5, 50% of [sighs] all."]
    );
}

#[test]
fn each_case_of_a_selection_is_a_passage() {
    let expected = ["Vale sank a ship.", "Vale sank […] ships."];
    let icu = r#"{"text": "Vale sank {n, plural, one {a ship} other {# ships}}."}"#;
    assert_eq!(texts("a.json", icu), expected);
    let fluent = "a = Vale sank { $n ->\n  [one] a ship\n *[other] { $n } ships\n }.\n";
    assert_eq!(texts("a.ftl", fluent), expected);
}

#[test]
fn a_description_takes_the_name_beside_it_as_its_title() {
    for (name, source) in [
        ("a.lang", "item.a.name=Tide Sword\nitem.a.lore.1=This blade sank.\n"),
        ("a.json", r#"{"item.a": "Tide Sword", "item.a.desc": "This blade sank."}"#),
        ("a.yml", "l_english:\n a:0 \"Tide Sword\"\n a_desc:0 \"This blade sank.\"\n"),
    ] {
        let passage = read_bytes(name, source.as_bytes()).unwrap().passages.remove(1);
        assert_eq!(passage.title.as_deref(), Some("Tide Sword"), "{name}");
    }
}

#[test]
fn a_binary_table_of_bethesda_is_read() {
    let header = [1_u32, 10, 0x2a, 0].map(u32::to_le_bytes).concat();
    let table = [&header[..], &6_u32.to_le_bytes(), b"Caf\xe9.\0"].concat();
    let passage = read_bytes("a.DLSTRINGS", &table).unwrap().passages.remove(0);
    assert_eq!(passage.text, "Café.");
    assert_eq!(passage.location, "string 0000002A");
}

const BARKS: &str =
    r#"[{"cue": 4, "by": "Vale", "said": "I lit it.", "why": "He lied, you see."}]"#;

#[test]
fn a_preset_of_the_user_maps_fields_and_is_named() {
    let preset = "name: barks\nrecognise: [/cue, /said]\nkey: [cue]\nspeaker: [by]\ntext: [said]";
    let options = ReadOptions::default().with_preset(preset);
    let corpus = read_with("a.json", BARKS.as_bytes(), &options).unwrap();
    let seen: Vec<_> =
        corpus.passages.iter().map(|p| (&*p.id, p.speaker.as_deref(), &*p.text)).collect();
    assert_eq!(seen, [("a.json#4", Some("Vale"), "I lit it.")]);
    assert_eq!(corpus.formats[0].preset.as_deref(), Some("barks"));
    assert!(corpus.formats[0].fields_left_out.contains("why"));
    let misspelt = ReadOptions::default().with_preset("name: a\nrecognise: [a]\ntxet: [b]");
    let refusal = read_with("a.json", BARKS.as_bytes(), &misspelt).unwrap_err();
    assert!(refusal.to_string().contains("txet"), "{refusal}");
}

#[test]
fn jq_turns_records_into_passages() {
    let read =
        |jq: &str| read_with("a.json", BARKS.as_bytes(), &ReadOptions::default().with_jq(jq));
    let passage = read("{speaker: .by, text: .said}").unwrap().passages.remove(0);
    assert_eq!(passage.speaker.as_deref(), Some("Vale"));
    assert_eq!(passage.location, "$[0], row 1");
    assert!(read("{said}").unwrap_err().to_string().contains("neither a string"));
    assert!(read("{").is_err());
}
