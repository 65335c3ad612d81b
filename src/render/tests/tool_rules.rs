use regex::Regex;
use serde_json::{Value, json};

use super::{Rendered, load_in_librechat, render_all, servers};
use crate::{policy::Reason, render::Base, yaml};

fn server(name: &str, tools: Value) -> Value {
    json!({"mode": "external", "serverName": name, "external": {"url": "http://a/mcp"}, "tools": tools})
}

fn rendered(base: &Base, specs: Value) -> Rendered {
    render_all(base, json!({"librechat": {"toolRules": true}}), &servers(specs))
}

fn policy_of(rendered: &Rendered) -> Value {
    yaml::read_librechat(&rendered.yaml).unwrap()["endpoints"]["agents"]["toolApproval"].take()
}

#[test]
fn merges_with_a_policy_that_is_on_and_never_wakes_or_loosens_the_bases() {
    let docs = json!({"docs": server("docs", json!({"deny": ["drop", "*_all"], "ask": ["send"]}))});
    let (deny, ask) = (json!(["*_all_mcp_docs", "drop_mcp_docs"]), json!(["send_mcp_docs"]));
    let ours = json!({"enabled": true, "mode": "bypass", "deny": deny, "ask": ask});
    let mut configs = Vec::new();
    for (own, expected) in [
        (json!(null), ours.clone()),
        (json!({"enabled": false, "mode": "dontAsk", "deny": ["*"]}), ours),
        (
            json!({"enabled": true, "allow": ["a"], "deny": ["z", "drop_mcp_docs"]}),
            json!({
                "enabled": true,
                "allow": ["a"],
                "deny": ["z", "drop_mcp_docs", "*_all_mcp_docs"],
                "ask": ask,
            }),
        ),
        (
            json!({"enabled": true, "mode": "dontAsk"}),
            json!({"enabled": true, "mode": "dontAsk", "deny": [deny[0], deny[1], ask[0]]}),
        ),
    ] {
        let base = json!({"endpoints": {"agents": {"toolApproval": own}}}).to_string();
        let base = Base::parse(&base).unwrap();
        let config = rendered(&base, docs.clone());
        assert_eq!(policy_of(&config), expected);
        let recovered =
            Base::recover(&config.yaml, config.config.base_tool_approval().as_deref()).unwrap();
        for later in [json!({"ask": ["delete_*"]}), json!(null)] {
            let later = json!({"docs": server("docs", later)});
            let [from_base, from_recovered] =
                [&base, &recovered].map(|base| policy_of(&rendered(base, later.clone())));
            assert_eq!(from_recovered, from_base);
        }
        configs.push(config);
    }
    assert_eq!(load_in_librechat(&configs).len(), 4);
}

#[test]
fn changes_nothing_without_rules_and_leaves_out_a_server_whose_rules_would_not_hold() {
    let plain = json!({"docs": server("docs", json!({"approved": {}}))});
    let without_switch = |specs| render_all(&Base::default(), json!({}), &servers(specs));
    let expected = without_switch(json!({"docs": server("docs", json!(null))})).yaml;
    assert_eq!(rendered(&Base::default(), plain).yaml, expected);

    let config = without_switch(json!({"docs": server("docs", json!({"ask": ["send"]}))}));
    assert_eq!(config.reasons, [Some(Reason::ToolRulesDisabled)]);
    assert_eq!(policy_of(&config), json!(null));
}

#[test]
fn a_servers_rules_never_match_another_servers_tools() {
    // Every name of up to three of these pieces, beside every other.
    let pieces = ["", "mcp", "_", "docs"];
    let names = pieces
        .iter()
        .flat_map(|a| pieces.iter().flat_map(move |b| pieces.map(|c| format!("{a}{b}{c}"))));
    let names: std::collections::BTreeSet<_> = names.collect();
    let mut left_out = Vec::new();
    for own in &names {
        let others = names.iter().filter(|other| *other != own);
        let mut specs = Value::from_iter(
            others
                .enumerate()
                .map(|(index, name)| (format!("s{index}"), server(name, json!(null)))),
        );
        specs["own"] = server(own, json!({"deny": ["*"]}));
        let config = rendered(&Base::default(), specs);
        let Some(glob) = policy_of(&config)["deny"][0].as_str().map(str::to_owned) else {
            continue;
        };
        // As LibreChat compiles a pattern.
        let rule = Regex::new(&format!("^{}$", glob.replace('*', ".*"))).unwrap();
        for name in config.config.servers.keys() {
            for tool in ["search", "x_mcp", "x_mcp_docs"] {
                assert_eq!(
                    rule.is_match(&format!("{tool}_mcp_{name}")),
                    name == own,
                    "{own} {name}"
                );
            }
        }
        if config.reasons.contains(&Some(Reason::DuplicateServerName)) {
            left_out.push(own.as_str());
        }
    }
    assert_eq!(left_out, ["_", "docs", "mcp"]);
}

#[test]
fn a_server_with_huge_rules_is_left_out_before_its_neighbours() {
    let long = Vec::from_iter((0..256).map(|n| format!("{n:x<250}")));
    let heavy = (0..9).map(|n| format!("heavy-{n}"));
    let mut specs = Value::from_iter(
        heavy.map(|name| (name.clone(), server(&name, json!({"deny": long, "ask": long})))),
    );
    specs["plain"] = server("plain", json!(null));
    specs["plain"]["description"] = json!("x".repeat(1000));
    let reasons = rendered(&Base::default(), specs).reasons;
    assert_eq!((reasons[8], reasons[9]), (Some(Reason::ConfigTooLarge), None));
}
