//! Everyday kubectl commands.

use serde_json::json;

use super::good_server;
use crate::harness::{
    Cluster, documents,
    objects::{server, server_at},
    path,
};

/// One of each kind of server, with the stand-ins for real values that people paste from examples.
const EXAMPLES: &str = include_str!("examples.yaml");
const APPLIES: [&[&str]; 2] = [&["apply", "-f", "-"], &["apply", "--server-side", "-f", "-"]];

#[test]
fn admits_the_examples_once_licensed() {
    let team = Cluster::shared().namespace();
    let applied = team.kubectl(APPLIES[0], EXAMPLES).ok();
    assert_eq!(applied.matches(" created\n").count(), documents(EXAMPLES).len(), "{applied}");
}

#[test]
fn a_denial_names_every_fault_on_a_line_of_its_own() {
    let team = Cluster::shared().namespace();
    let external = json!({"url": "ftp://a.example.com", "timeoutMs": -5, "oauth": {}});
    let bad = server("bad", json!({"mode": "external", "external": external})).to_string();
    let faults = [
        ("spec.external.url", "[url-scheme]"),
        ("spec.external.timeoutMs", "[value-invalid]"),
        ("spec.external.oauth", "[oauth-one-of]"),
    ];
    for apply in APPLIES {
        let denial = team.kubectl(apply, &bad).failed();
        assert!(denial.contains(r#"The MCPServer "bad" is invalid"#), "{denial}");
        for (field, rule) in faults {
            let start = format!("* {field}: ");
            assert!(denial.lines().any(|l| l.starts_with(&start) && l.ends_with(rule)), "{denial}");
        }
    }

    // Of several objects, kubectl prints the message instead of the causes.
    let two = format!("{bad}\n{}", server_at("worse", "docs:8080"));
    let denial = team.kubectl(APPLIES[0], &two).failed();
    for part in [r#""bad""#, "[oauth-one-of]", r#""worse""#, "[url-invalid]"] {
        assert!(denial.contains(part), "{denial}");
    }
}

#[test]
fn a_second_apply_and_a_diff_show_no_change() {
    // No reconciler runs here, whose status would change the version.
    let cluster = Cluster::exclusive();
    let manifest = good_server("docs").to_string();
    for apply in APPLIES {
        let team = cluster.namespace();
        team.kubectl(apply, &manifest).ok();
        // As the reconciler does. Until then the next write stores the status's default.
        let status = json!({"status": {"observedGeneration": 1}});
        let first = team.patch("MCPServer", "docs/status", status);
        assert_eq!(first["spec"]["external"]["timeoutMs"], 60000);

        team.kubectl(apply, &manifest).ok();
        assert_eq!(team.get("MCPServer", "docs").unwrap(), first);
        assert_eq!(team.kubectl(&[&["diff"], &apply[1..]].concat(), &manifest).ok(), "");
    }
}

#[test]
fn a_generated_name_is_defaulted_and_judged() {
    let team = Cluster::shared().namespace();
    let create = |prefix: &str| {
        let mut object = good_server("");
        object["metadata"] = json!({"generateName": prefix});
        team.cluster.api.post(&path("MCPServer", &team.name), &object)
    };
    let stored = create("docs-").ok();
    assert!(stored["metadata"]["name"].as_str().unwrap().starts_with("docs-"));
    assert_eq!(stored["spec"]["external"]["type"], "streamable-http");
    assert_eq!(create(&"d".repeat(58)).denied(), [("metadata.name", "server-name")]);
}

#[test]
fn a_dry_run_is_defaulted_and_stores_nothing() {
    let team = Cluster::shared().namespace();
    let args = ["apply", "--dry-run=server", "-f", "-", "-o", "jsonpath={.spec.external.type}"];
    assert_eq!(team.kubectl(&args, &good_server("docs").to_string()).ok(), "streamable-http");
    assert_eq!(team.get("MCPServer", "docs"), None);
}
