use serde_json::{Value, json};

use super::{overview::Overview, text::screen};

fn condition(type_: &str, reason: &str, message: &str) -> Value {
    json!({
        "type": type_, "status": "False", "reason": reason, "message": message,
        "lastTransitionTime": "2027-01-01T00:00:00Z",
    })
}

fn entry(name: &str, summary: &str) -> Value {
    let wired = matches!(summary, "Live" | "Waiting");
    json!({
        "namespace": "team", "name": name, "wired": wired, "live": summary == "Live",
        "summary": summary, "reason": (!wired).then_some(summary),
    })
}

fn server(name: &str, url: &str, status: Value) -> Value {
    let spec = json!({"mode": "external", "external": {"url": url}});
    json!({"metadata": {"namespace": "team", "name": name}, "spec": spec, "status": status})
}

fn overview(status: Value, servers: Value) -> Overview {
    let metadata = json!({"namespace": "chat", "name": "main", "generation": 2});
    let chat_ui = json!({"metadata": metadata, "spec": {}, "status": status});
    let servers: Vec<_> = serde_json::from_str(&servers.to_string()).unwrap();
    Overview::new(&serde_json::from_str(&chat_ui.to_string()).unwrap(), &servers, Vec::new())
}

#[test]
fn the_screen_has_every_section_and_escapes_what_users_wrote() {
    let mut blocked = entry("old", "Blocked");
    blocked["message"] = json!("blocked (\u{1b}[2J)");
    let mut limited = entry("pay", "Live");
    limited["audience"] = json!("group:a\tb\nc");
    let status = json!({
        "observedGeneration": 1, "wiredServers": "3/7",
        "conditions": [condition("RolledOut", "Paused", "a change is waiting")],
        "servers": [entry("wiki", "Waiting"), entry("docs", "Live"), entry("crm", "ApprovalRequired"), blocked, limited],
        "history": [{"time": "2027-01-01T02:00:00Z", "revision": "abc", "result": "Failed", "changes": "added docs"}],
    });
    let url = "https://example.com/mcp";
    let probe =
        json!({"serverInfo": {"name": "", "version": ""}, "protocolVersion": "", "toolCount": 12});
    let waits = condition("Live", "Waiting", "ChatUI chat/main: this change waits");
    let servers = json!([
        server("wiki", url, json!({"conditions": [waits], "probe": probe})),
        server(
            "docs",
            url,
            json!({"conditions": [condition("Reachable", "Timeout", "no answer")]})
        ),
        server("crm", url, json!({"url": url})),
    ]);
    let expected = r"ChatUI chat/main
  RolledOut=False (Paused): a change is waiting

NAMESPACE   NAME   STATUS             AUDIENCE        TOOLS
team        crm    ApprovalRequired   everybody       -
team        docs   Timeout            everybody       -
team        old    Blocked            -               -
team        pay    Live               group:a\tb\nc   -
team        wiki   Waiting            everybody       12

Waiting:
  team/wiki (Waiting): this change waits

Details:
  team/docs (Timeout): no answer
  team/old (Blocked): blocked (\u{1b}[2J)

Asking for approval. Add to spec.approvedServers; an entry without a url approves any:
  - namespace: team
    name: crm
    url: https://example.com/mcp

Rollouts:
  STARTED                REVISION   RESULT   CHANGES
  2027-01-01T02:00:00Z   abc        Failed   added docs

Notes:
  the reconciler has not seen the ChatUI's last edit yet
  the ChatUI's status has no room for 2 more servers; `kubectl get mcp -A` shows them all
";
    assert_eq!(screen(&overview(status, servers)).unwrap(), expected);
}

#[test]
fn another_chats_wait_and_a_masked_url_are_not_shown() {
    let status = json!({"servers": [entry("wiki", "Waiting"), entry("crm", "ApprovalRequired")]});
    let elsewhere = condition("Live", "Waiting", "ChatUI chat/staging: this change waits");
    let servers = json!([
        server("wiki", "https://example.com/mcp", json!({"conditions": [elsewhere]})),
        server("crm", "https://example.com/canary", json!({"url": "https://example.com/***"})),
    ]);
    let shown = json!(overview(status, servers));
    assert_eq!(shown["approvalRequests"], json!([{"namespace": "team", "name": "crm"}]));
    assert_eq!(shown["servers"][1]["message"], Value::Null);
}
