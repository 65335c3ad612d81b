//! The server as a whole: the official client, host names, probes and shutdown.

use std::{process::Command, sync::Arc, thread};

use axum::Json;
use serde_json::{Value, json};
use tokio::sync::Notify;

use crate::harness::{
    RUNTIME, Searx, Server, Site, TOOLS, assert_contains, command, eventually, free_address, get,
    output, result_fields,
};

#[test]
fn the_official_client_lists_and_calls_both_tools_against_searx() {
    let site = Site::new();
    let hits = [
        site.hit("/bees", "Bees", "A hive holds one queen and thousands of workers."),
        site.hit("/tides", "The sea", r#"Tides follow the <a href="moon">moon</a>, twice a day."#),
        json!({"url": site.url("/gone"), "title": "Tables", "content": "When tides turn."}),
    ];
    let searx = Searx::start(&site.put("/engine", Json(json!({"results": hits}))));
    let server = Server::start(&searx.url, "");

    let calls = json!([
        {"name": "search", "arguments": {"query": "moon tides ann@example.com", "language": "en"}},
        {"name": "fetch", "arguments": {"url": site.url("/tides")}},
        {"name": "fetch", "arguments": {"url": site.url("/gone")}},
    ]);
    let mut node = Command::new("node");
    node.arg("tests/websearch/client.mjs").arg(TOOLS.join("mcp-sdk"));
    let seen = output(node.arg(&server.url).arg(calls.to_string()));
    let seen: Value = serde_json::from_str(&seen).unwrap();

    assert_contains(seen["instructions"].as_str().unwrap(), "Cite the URL");
    assert_eq!(seen["session"], Value::Null);
    let [fetch, search] = &seen["tools"].as_array().unwrap()[..] else { panic!("{seen}") };
    assert_eq!(
        (&fetch["name"], &fetch["inputSchema"]["required"]),
        (&json!("fetch"), &json!(["url"]))
    );
    assert_eq!(search["name"], "search");
    assert_eq!(search["inputSchema"]["required"], json!(["query"]));
    let range = &search["inputSchema"]["properties"]["time_range"];
    assert_eq!((&range["type"], &range["enum"][0]), (&json!("string"), &json!("day")));

    assert_eq!(site.requests("/engine")[0]["q"], "moon tides");
    let text = |call: usize| seen["results"][call]["content"][0]["text"].as_str().unwrap();
    let at = site.url("");
    let expected = format!(
        "Results for: moon tides
Personal data removed from the query: e-mail address.

[1] The sea
URL: {at}/tides
> Tides follow the moon, twice a day.

[2] Tables
URL: {at}/gone
Snippet only, since the page could not be read: its server answered 404 Not Found.
> When tides turn.

[3] Bees
URL: {at}/bees
> A hive holds one queen and thousands of workers.
"
    );
    assert_eq!(text(0), expected);
    assert_eq!(
        result_fields(&seen["results"][0]["structuredContent"], "title"),
        ["The sea", "Tables", "Bees"]
    );
    assert_contains(text(1), &format!("Tides follow the [moon]({at}/moon), twice a day."));
    assert_eq!(seen["results"][2]["isError"], true);
}

#[test]
fn answers_under_every_name_of_its_service_but_not_to_a_browser() {
    let server = Server::start(&Site::new().url(""), "");
    let status = |name, value: &str| {
        let request = server.request("tools/list", json!({})).header(name, value);
        RUNTIME.block_on(async { request.send().await }).unwrap().status()
    };
    let mut host = "websearch".to_owned();
    for label in ["", ".navique-mcp-system", ".svc", ".corp.example", ".", ":8080"] {
        host += label;
        assert_eq!(status("host", &host), 200, "{host}");
    }
    assert_eq!(status("origin", "http://rebound.example"), 403);
}

#[test]
fn serves_probes_and_counts_calls_pages_and_redactions() {
    let (site, probes) = (Site::new(), free_address());
    site.set_results([site.hit("/a", "A", "Write to ann@example.com.")]);
    let server = Server::start(&site.url(""), &format!("--probe-listen={probes}"));
    server.search("refund 4111 1111 1111 1111");
    server.fetch_error(&site.url("/gone"));

    let probe = |path| get(&format!("http://{probes}{path}")).unwrap();
    assert_eq!([probe("/healthz"), probe("/readyz")], ["ok\n", "ok\n"]);
    let metrics = probe("/metrics");
    for series in [
        r#"calls_total{tool="search",result="ok"}"#,
        r#"calls_total{tool="fetch",result="unreadable"}"#,
        r#"call_duration_seconds_count{tool="search"}"#,
        r#"pages_total{result="ok"}"#,
        r#"pages_total{result="failed"}"#,
        r#"redactions_total{place="query",kind="card"}"#,
        r#"redactions_total{place="result",kind="email"}"#,
    ] {
        assert_contains(&metrics, &format!("\nmcp_gate_websearch_{series} 1\n"));
    }
}

#[test]
fn finishes_a_call_before_it_shuts_down() {
    let (site, release) = (Site::new(), Arc::new(Notify::new()));
    let held = release.clone();
    let url = site.handle("/held", move || {
        let held = held.clone();
        async move {
            held.notified().await;
            "At last."
        }
    });
    let server = Server::start(&site.url(""), "");
    thread::scope(|scope| {
        let call = scope.spawn(|| server.fetch(&url));
        eventually("the page is asked for", || site.requests("/held").pop());
        server.terminate();
        eventually("it begins to stop", || server.log().contains("shutting down").then_some(()));
        release.notify_one();
        assert_eq!(call.join().unwrap()["markdown"], "At last.");
    });
    assert!(server.exit_status().success());
}

#[test]
fn a_wrong_flag_is_named_with_its_remedy() {
    for (flags, advice) in [
        ("--searxng-url=searxng:8080", "write an http or https URL"),
        ("--allow-ranges=10.1.2.3", "10.1.2.3/32"),
        ("--phone-regions=Germany", "two-letter country codes"),
        ("--fetch-timeout=0s", "a duration above zero"),
        ("--redact-names", "set --footprint=full"),
    ] {
        let args = format!("--searxng-url=http://127.0.0.1:1 --footprint=minimal {flags}");
        let output = command(&args).output().unwrap();
        assert!(!output.status.success(), "{flags}");
        assert_contains(&String::from_utf8_lossy(&output.stderr), advice);
    }
}

#[test]
fn the_operator_is_built_without_these_dependencies() {
    let tree = |features: &[&str]| {
        let args = ["tree", "--offline", "--edges=normal", "--prefix=none"];
        output(Command::new(env!("CARGO")).args(args).args(features))
    };
    let (operator, websearch) = (tree(&[]), tree(&["--features=websearch"]));
    for name in
        ["candle-core", "html5ever", "pdf-extract", "phonenumber", "reqwest", "rmcp", "tokenizers"]
    {
        let line = format!("\n{name} v");
        assert!(websearch.contains(&line) && !operator.contains(&line), "{name}");
    }
}
