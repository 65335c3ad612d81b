//! Writes small PDFs.

use pdf_extract::{Document, Object, Stream, dictionary};

/// A page's content that shows each line in Helvetica, one below the other.
pub fn lines(lines: &[&str]) -> String {
    let shown: String = lines.iter().map(|line| format!("({line}) Tj 0 -14 Td ")).collect();
    format!("BT /F1 12 Tf 72 720 Td {shown}ET\n")
}

/// A document with one page for each content stream. A page can draw the form `/Loop`, which draws
/// itself.
pub fn document(title: &str, contents: &[String]) -> Document {
    let mut document = Document::with_version("1.5");
    let font = dictionary! {
        "Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Helvetica",
        "Encoding" => "WinAnsiEncoding",
    };
    let endless = Stream::new(dictionary! {"Subtype" => "Form"}, b"/Loop Do".into());
    let resources = dictionary! {
        "Font" => dictionary! {"F1" => font},
        "XObject" => dictionary! {"Loop" => document.add_object(endless)},
    };
    let tree = document.new_object_id();
    let mut pages: Vec<Object> = Vec::new();
    for content in contents {
        let content = document.add_object(Stream::new(dictionary! {}, content.as_bytes().into()));
        let page = dictionary! {"Type" => "Page", "Parent" => tree, "Contents" => content};
        pages.push(document.add_object(page).into());
    }
    let pages = dictionary! {
        "Type" => "Pages", "Count" => contents.len() as i64, "Kids" => pages,
        "Resources" => resources, "MediaBox" => [0, 0, 595, 842].map(Object::from).to_vec(),
    };
    document.set_object(tree, pages);
    let root = document.add_object(dictionary! {"Type" => "Catalog", "Pages" => tree});
    let info = document.add_object(dictionary! {"Title" => Object::string_literal(title)});
    document.trailer.set("Root", root);
    document.trailer.set("Info", info);
    document
}

pub fn bytes(mut document: Document) -> Vec<u8> {
    let mut bytes = Vec::new();
    document.save_to(&mut bytes).unwrap();
    bytes
}
