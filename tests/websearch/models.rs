//! The full footprint, with the real models.

use std::{
    fs,
    sync::atomic::{AtomicUsize, Ordering},
};

use axum::{body::Body, response::IntoResponse};
use http::StatusCode;
use serde_json::json;
use tempfile::TempDir;

use crate::harness::{Server, Site, assert_contains, command, models, result_fields};

const RERANKER: &str = "cross-encoder/ms-marco-MiniLM-L6-v2";
const REVISION: &str = "233902d25c440f23af6f7d6e94d2946bac0bee0a";

#[test]
fn the_reranker_gives_the_scores_of_its_model_card() {
    let site = Site::new();
    let passages = [
        "Berlin is well known for its museums.",
        "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square \
         kilometers.",
    ];
    site.set_results(
        passages.map(|text| json!({"url": site.put(&format!("/{}", text.len()), text)})),
    );
    let server = Server::start_full(&site.url(""), "");
    let query = "How many people live in Berlin?";
    let reply = server.search(query);
    assert_eq!(result_fields(&reply, "passages"), [&json!([passages[1]]), &json!([passages[0]])]);
    for (score, expected) in result_fields(&reply, "score").iter().zip([8.607138, -4.32008]) {
        assert!((score.as_f64().unwrap() - expected).abs() < 1e-4, "{score}");
    }

    // Other languages are left to BM25, which prefers the shorter passage here.
    let reply = server.ok("search", json!({"query": "Berlin", "language": "de"}));
    assert!(
        result_fields(&reply, "score").iter().all(|it| (0.0..1.0).contains(&it.as_f64().unwrap()))
    );
}

#[test]
fn names_are_removed_only_on_request() {
    let site = Site::new();
    site.set_results([]);
    let query = "My name is Wolfgang and I live in Berlin";
    assert_eq!(Server::start_full(&site.url(""), "").search(query)["query"], query);

    let server = Server::start_full(&site.url(""), "--redact-names");
    let reply = server.search(query);
    assert_eq!(site.requests("/search")[1]["q"], "My name is and I live in Berlin");
    assert_eq!(reply["removed_from_query"], json!(["name"]));

    // The second name is past the model's first window.
    let weather = "It rained in Zürich all day. ".repeat(20);
    let text =
        |first, second| format!("Café owner {first} left. {weather}Then {second} came back.");
    let page = server.fetch(&site.put("/a", text("Małgorzata Kowalczyk", "Peter Lindqvist")));
    assert_eq!(page["markdown"], text("[name removed]", "[name removed]"));
}

#[test]
fn the_words_of_another_language_are_not_taken_for_names() {
    let site = Site::new();
    site.set_results([]);
    let server = Server::start_full(&site.url(""), "--redact-names");
    for query in ["Kindergeld Antrag Frist", "Wohnung Kündigung Muster", "Carte Grise Tarif"] {
        assert_eq!(server.search(query)["query"], query);
    }
    let in_german = |query| server.ok("search", json!({"query": query, "language": "de"}));
    assert_eq!(in_german("Wohnung Kündigung")["query"], "Wohnung Kündigung");
    assert_eq!(in_german("Wo wohnt Sabine Krüger")["query"], "Wo wohnt");

    let text = "Kindergeld Antrag Frist: Grundsteuer Bescheid Einspruch rechtzeitig einlegen.";
    assert_eq!(server.fetch(&site.put("/a", text))["markdown"], text);
}

#[test]
fn a_download_is_retried_after_a_temporary_failure_but_not_after_a_404() {
    let (hub, folder) = (Site::new(), TempDir::new().unwrap());
    let path = |name| format!("/{RERANKER}/resolve/{REVISION}/{name}");
    let config = fs::read(models().join(RERANKER).join("config.json")).unwrap();
    let (served, attempts) = (config.clone(), AtomicUsize::new(0));
    hub.handle(&path("config.json"), move || {
        let broken_body = futures::stream::iter([Ok("{"), Err("the connection breaks")]);
        std::future::ready(match attempts.fetch_add(1, Ordering::Relaxed) {
            0 => StatusCode::SERVICE_UNAVAILABLE.into_response(),
            1 => Body::from_stream(broken_body).into_response(),
            2 => StatusCode::TOO_MANY_REQUESTS.into_response(),
            _ => served.clone().into_response(),
        })
    });
    let mut download = command("download-models");
    download.env("HF_ENDPOINT", hub.url("")).arg("--model-dir").arg(folder.path());
    assert_contains(&String::from_utf8(download.output().unwrap().stderr).unwrap(), "404");
    assert_eq!(fs::read(folder.path().join(RERANKER).join("config.json")).unwrap(), config);
    assert_eq!(["config.json", "vocab.txt"].map(|name| hub.requests(&path(name)).len()), [4, 1]);
}

#[test]
fn a_missing_model_is_downloaded_and_a_wrong_download_is_not_kept() {
    let (hub, folder) = (Site::new(), TempDir::new().unwrap());
    let path = |name| format!("/{RERANKER}/resolve/{REVISION}/{name}");
    let publish =
        |name| hub.put(&path(name), fs::read(models().join(RERANKER).join(name)).unwrap());
    let start = || {
        let mut command = command(&format!("--searxng-url={}", hub.url("")));
        command.env("HF_ENDPOINT", hub.url("/")).arg("--model-dir").arg(folder.path());
        command
    };
    publish("config.json");
    publish("vocab.txt");
    hub.put(&path("model.safetensors"), "Sign in to continue");
    let error = String::from_utf8(start().output().unwrap().stderr).unwrap();
    assert_contains(&error, "`mcp-websearch download-models`, or set --footprint=minimal");
    assert_contains(&error, "SHA-256");
    assert_eq!(fs::read_dir(folder.path().join(RERANKER)).unwrap().count(), 2);

    publish("model.safetensors");
    Server::run(&mut start());
    assert_eq!(hub.requests(&path("vocab.txt")).len(), 1);
}
