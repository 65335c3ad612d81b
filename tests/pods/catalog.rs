//! The websearch release with real pods. Debian's searx stands in for the SearXNG image, which a
//! test cluster cannot pull, so nothing here shows that SearXNG accepts the release's settings.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::harness::{Cluster, Image, Namespace, Run, built, ensure, eventually, kubectl};

const URL: &str = "http://websearch.navique-mcp-system.svc:8080/mcp";

const QUESTION: &str = "How many people live in Berlin?";

const TEAM: &str = "
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {name: websearch}
spec: {mode: catalog, catalog: websearch}
---
apiVersion: core.navique.com/v1alpha1
kind: ChatUI
metadata: {name: chat}
spec: {mcpRefs: [{name: websearch}]}
";

const MINIMAL: &str = "
apiVersion: core.navique.com/v1alpha1
kind: PlatformConfig
metadata: {name: default}
spec: {mcp: {footprint: minimal}}
";

#[test]
fn a_catalog_server_brings_up_a_release_that_answers_searches_in_both_footprints() {
    load_websearch_image("websearch:test");
    load_searx_image("searx:test");
    let cluster = Cluster::install(&[
        "catalog.websearchImage=websearch:test",
        "catalog.searxngImage=searx:test",
        // The fixture page is served from the searx pod's own address.
        "reconciler.extraArgs={--catalog-linger=1s,--websearch-args=--allow-ranges=10.244.0.0/16 --fetch-timeout=50s}",
    ]);
    let team = cluster.namespace("catalog");
    // The webhook's cache sees the license a moment after it is stored.
    eventually("the team's objects are admitted", || team.apply(TEAM).attempt());
    team.start_toolbox();
    team.kubectl("wait mcp/websearch --for condition=Ready --timeout 5m").ok();
    team.kubectl("wait chatui/chat --for condition=MCPWired --timeout 3m").ok();
    team.await_config(URL);

    // The cluster has no route out, so the model must have come with the image.
    for host in
        ["websearch.navique-mcp-system.svc", "websearch.navique-mcp-system.svc.cluster.local."]
    {
        let result = eventually("the Service answers", || search(&team, host, QUESTION));
        assert_eq!(
            result["passages"],
            json!(["Berlin is well known for its museums."]),
            "{result}"
        );
    }
    let score =
        || Ok(search(&team, "websearch.navique-mcp-system", QUESTION)?["score"].as_f64().unwrap());
    assert!(eventually("the Service answers", score) < 0.0, "the cross-encoder did not rank");

    // BM25 is never negative.
    kubectl("apply -f -").input(MINIMAL).ok();
    eventually("BM25 ranks", || score().and_then(|score| ensure(score > 0.0, score)));
    let pods = kubectl("get pods --namespace navique-mcp-system").items();
    assert!(pods.iter().all(|pod| pod["status"]["containerStatuses"][0]["restartCount"] == 0));

    // The fixture engine answers 500 to this query, and searx logs that with the request's URL.
    let log = eventually("searx logs the engine's failure", || {
        let _ = search(&team, "websearch.navique-mcp-system", "failing");
        let log = kubectl("logs deployment/searxng --namespace navique-mcp-system").attempt()?;
        ensure(log.contains("[ERROR] searx.search"), &log).map(|()| log)
    });
    assert!(!log.contains("failing"), "{log}");

    team.kubectl("delete mcp/websearch").ok();
    eventually("the release is gone", || {
        let left = kubectl("get deployments,services --namespace navique-mcp-system").items();
        ensure(left.is_empty(), left.len())
    });
}

/// The first result of a search from the team's pod.
fn search(team: &Namespace, host: &str, query: &str) -> Result<Value, String> {
    let params = json!({"name": "search", "arguments": {"query": query}});
    let body =
        json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}).to_string();
    let request = format!(
        "POST /mcp HTTP/1.0\r\nHost: {host}:8080\r\nContent-Type: application/json\r\n\
         Accept: application/json, text/event-stream\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    );
    let send = team.shell(&format!("exec 3<>/dev/tcp/{host}/8080; cat >&3; timeout 60 cat <&3"));
    let response = send.input(request).attempt()?;
    let answer = response.split_once("\r\n\r\n").and_then(|it| serde_json::from_str(it.1).ok());
    let first = |it: Value| it.pointer("/result/structuredContent/results/0").cloned();
    answer.and_then(first).ok_or(response)
}

/// Builds an image like the Dockerfile's `websearch` target, with only the reranking model.
fn load_websearch_image(name: &str) {
    let image = Image::with_programs(&[&built("mcp-websearch")]);
    let models = std::env::var("MCP_GATE_MODEL_DIR").expect("use `make test-pods`");
    let folder = image.root.path().join("models");
    fs::create_dir(&folder).unwrap();
    Run::new("cp").arg("-R").arg(Path::new(&models).join("cross-encoder")).arg(folder).ok();
    Run::new("cp").args("--parents /etc/ssl/certs/ca-certificates.crt").arg(image.root.path()).ok();
    image.load(name, &["mcp-websearch", "--model-dir=/models"]);
}

fn load_searx_image(name: &str) {
    let image = Image::with_programs(&[]);
    Run::new("tests/pods/searx/rootfs.sh").arg(image.root.path()).ok();
    image.load(name, &["/usr/bin/python3", "/searx/main.py"]);
}
