//! Reading PDFs, within the limits that apply to every page.

use std::process::Command;

use pdf_extract::{
    Document, EncryptionState, EncryptionVersion, Object, Permissions, Stream, dictionary,
};
use serde_json::json;

use crate::harness::{
    Server, Site, assert_contains,
    pdf::{bytes, document, lines},
};

const PDF: &str = "application/pdf";

fn start() -> (Site, Server) {
    let site = Site::new();
    let server = Server::start(&site.url(""), "");
    (site, server)
}

fn encrypted(user_password: &str) -> Document {
    let mut pdf = document("", &[lines(&["Locked text."])]);
    pdf.trailer.set("ID", vec![Object::string_literal("a"), Object::string_literal("a")]);
    let version = EncryptionVersion::V2 {
        document: &pdf,
        owner_password: "owner",
        user_password,
        key_length: 128,
        permissions: Permissions::all(),
    };
    let state = EncryptionState::try_from(version).unwrap();
    pdf.encrypt(&state).unwrap();
    pdf
}

#[test]
fn both_tools_read_and_redact_a_pdf_whatever_its_media_type() {
    let (site, server) = start();
    let pages = [lines(&["Tides follow the moon.", r"Gr\374\337e"]), lines(&["ann@example.com"])];
    let pdf = bytes(document("Tide tables", &pages));
    for media_type in [PDF, "application/octet-stream", "binary/octet-stream", "text/html"] {
        let reply = server.fetch(&site.file("/a", media_type, pdf.clone()));
        assert_eq!(reply["markdown"], "Tides follow the moon.\nGrüße\n\n[e-mail address removed]");
        assert_eq!((&reply["title"], &reply["truncated"]), (&json!("Tide tables"), &json!(false)));
    }
    site.set_results([json!({"url": site.file("/a", PDF, pdf)})]);
    let passages = json!(["Tides follow the moon. Grüße [e-mail address removed]"]);
    assert_eq!(server.search("tides")["results"][0]["passages"], passages);
}

#[test]
fn reads_an_encrypted_pdf_that_opens_without_a_password() {
    let (site, server) = start();
    let reply = server.fetch(&site.file("/a", PDF, bytes(encrypted(""))));
    assert_eq!(reply["markdown"], "Locked text.");
}

#[test]
fn says_why_a_pdf_cannot_be_read() {
    let (site, server) = start();
    for (pdf, cause) in [
        (b"%PDF-1.7 and nothing else".into(), "damaged"),
        (bytes(encrypted("secret")), "password"),
        (bytes(document("", &["0 0 10 10 re f".into()])), "without text, perhaps a scan"),
        (bytes(document("", &["/Missing Do".into()])), "damaged"),
        (bytes(document("", &[" ".repeat(2 << 20)])), "a PDF of more than 2 MiB"),
    ] {
        assert_contains(&server.fetch_error(&site.file("/a", PDF, pdf)), cause);
    }
}

#[test]
fn a_damaged_page_is_named_and_the_others_are_read() {
    let (site, server) = start();
    let pdf = document("", &[lines(&["One."]), "/Missing Do".into(), lines(&["Three."])]);
    let reply = server.fetch(&site.file("/a", PDF, bytes(pdf)));
    assert_eq!(reply["markdown"], "One.\n\n[Page 2 of the PDF could not be read.]\n\nThree.");
}

#[test]
fn a_page_that_exhausts_the_stack_the_memory_or_the_time_ends_the_document() {
    let (site, server) = start();
    let with_second_page = |content: Stream| {
        let mut pdf = document("", &[lines(&["The beginning."]), String::new(), lines(&["End."])]);
        pdf.set_object(pdf.get_page_contents(pdf.get_pages()[&2])[0], content);
        // Each of these forms draws the next one twice, which adds up to 2^40 calls.
        let mut next = pdf.add_object(Stream::new(dictionary! {}, b"q Q".into()));
        for _ in 0..40 {
            let resources = dictionary! {"XObject" => dictionary! {"Next" => next}};
            let form = dictionary! {"Resources" => resources};
            next = pdf.add_object(Stream::new(form, b"/Next Do /Next Do".into()));
        }
        let tree = pdf.catalog().unwrap().get(b"Pages").unwrap().as_reference().unwrap();
        let mut forms = pdf.get_dictionary_mut(tree).unwrap();
        for key in ["Resources", "XObject"] {
            forms = forms.get_mut(key.as_bytes()).unwrap().as_dict_mut().unwrap();
        }
        forms.set("Next", next);
        bytes(pdf)
    };
    let deflate = "import sys, zlib; sys.stdout.buffer.write(zlib.compress(b' ' * (200 << 20)))";
    let bomb = Command::new("/usr/bin/python3").args(["-c", deflate]).output().unwrap().stdout;
    for content in [
        Stream::new(dictionary! {}, b"/Loop Do".into()),
        Stream::new(dictionary! {"Filter" => "FlateDecode"}, bomb),
        Stream::new(dictionary! {}, b"/Next Do".into()),
    ] {
        let reply = server.fetch(&site.file("/a", PDF, with_second_page(content)));
        assert_eq!(reply["markdown"], "The beginning.");
        assert_eq!(reply["truncated"], true);
    }
}
