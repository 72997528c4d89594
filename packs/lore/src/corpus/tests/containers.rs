//! Archives, Word documents and wiki dumps.

use std::io::{Cursor, Write};

use super::{folder, gzip, read_bytes, refusal};
use crate::corpus::skip::SkipReason;

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_zip_reads_as_a_folder_does() {
    let packed = zip(&[("a/b.txt", b"The lamp is lit."), ("__MACOSX/a/._b.txt", b"x")]);
    assert_eq!(read_bytes("t.zip", &packed).unwrap().passages[0].id, "t.zip/a/b.txt#1");
    let inside = read_bytes("game/", &folder(&[("t.zip", &packed)])).unwrap();
    assert_eq!(inside.passages[0].id, "t.zip/a/b.txt#1");
    assert_eq!(inside.skipped[0].reason, SkipReason::Hidden);
    assert!(refusal("t.zip", &packed[..40]).contains("damaged"));
    let thrice = zip(&[("b.zip", &zip(&[("c.zip", &packed)]))]);
    assert!(refusal("a.zip", &thrice).contains("archive inside"));
}

#[test]
fn a_word_document_gives_what_its_reader_sees() {
    let body = r#"<w:document xmlns:w="w"><w:body>
        <w:p><w:pPr><w:pStyle w:val="Titre1"/></w:pPr><w:r><w:t>Ships</w:t></w:r></w:p>
        <w:p><w:r><w:t>Va</w:t></w:r><w:r><w:t>le </w:t></w:r>
        <w:r><w:rPr><w:strike/></w:rPr><w:t>li</w:t></w:r><w:r><w:rPr><w:strike/></w:rPr><w:t>ed</w:t></w:r>
        <w:r><w:rPr><w:vanish/></w:rPr><w:t>hid</w:t></w:r><w:moveFrom><w:r><w:t>ran</w:t></w:r></w:moveFrom>
        <w:r><w:instrText>PAGE</w:instrText></w:r><w:r><w:rPr><w:strike w:val="0"/></w:rPr><w:t> slept.</w:t></w:r></w:p>
        </w:body></w:document>"#;
    let styles =
        r#"<w:styles><w:style w:styleId="Titre1"><w:name w:val="heading 1"/></w:style></w:styles>"#;
    let file =
        zip(&[("word/document.xml", body.as_bytes()), ("word/styles.xml", styles.as_bytes())]);
    let passages = read_bytes("Bible.docx", &file).unwrap().passages;
    let seen: Vec<_> = passages.iter().map(|p| (&*p.location, &*p.text)).collect();
    assert_eq!(seen, [("section \"Ships\", paragraph 2", "Vale [struck out: lied] slept.")]);
    assert!(refusal("a.docx", &zip(&[("other.xml", b"<a/>")])).contains("word/document.xml"));
}

fn page(title: &str, text: &str) -> String {
    format!("<page>\n<title>{title}</title>\n<revision><text>{text}</text></revision>\n</page>\n")
}

#[test]
fn a_part_of_a_dump_gives_its_whole_pages() {
    let pages =
        [page("A", "Cut off."), page("Vale", "Vale slept."), page("User talk:Vale", "He lied.")];
    let dump = pages.concat() + &page("B", "Nobody says that Vale lied, though.");
    let part = &dump[20..dump.len() - 40];
    let corpus = read_bytes("dump.xml", part.as_bytes()).unwrap();
    let texts: Vec<_> = corpus.passages.iter().map(|passage| &passage.text).collect();
    assert_eq!(texts, ["Vale slept."]);
    let reasons: Vec<_> = corpus.skipped.into_iter().map(|skipped| skipped.reason).collect();
    assert_eq!(
        reasons,
        [SkipReason::NotAnArticle { namespace: "User talk".into() }, SkipReason::PageCutShort]
    );
}

#[test]
fn a_download_of_a_dump_that_broke_off_gives_its_first_pages() {
    let pages: String =
        (0..3000).map(|n| page(&format!("Ship {n}"), &format!("It has {n} oars."))).collect();
    let packed = gzip(format!("<mediawiki>\n{pages}</mediawiki>").as_bytes());
    let corpus = read_bytes("dump.xml.gz", &packed[..packed.len() / 2]).unwrap();
    assert!((1000..2000).contains(&corpus.passages.len()));
    assert!(
        corpus.skipped.iter().any(|skipped| matches!(skipped.reason, SkipReason::Damaged { .. }))
    );
}

#[test]
fn talk_pages_are_left_out_of_a_folder() {
    let files: [(&str, &[u8]); 5] = [
        ("Vale.wiki", b"Vale slept."),
        ("Talk:Vale.wiki", b"He lied."),
        ("User_talk%3AAna.wiki", b"He lied."),
        ("Talk/Vale.wiki", b"He lied."),
        ("Vale.html", b"<body class=\"ns-1 ns-talk\"><p>He lied."),
    ];
    let corpus = read_bytes("wiki/", &folder(&files)).unwrap();
    assert_eq!(corpus.passages.len(), 1);
    assert_eq!(corpus.skipped.len(), 4);
}
