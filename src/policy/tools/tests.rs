use std::collections::BTreeSet;

use serde_json::{
    Value, json,
    value::{RawValue, to_raw_value},
};

use super::*;
use crate::policy::rules::probed::{MODEL_SPEC_TOOLS, PROBE_RULES};
use crate::{api, librechat::Version};

const DOCS: Naming = Naming { server_name: "docs", version: None };

fn read_all(naming: Naming, items: impl IntoIterator<Item = Box<RawValue>>) -> Vec<Tool> {
    let sanitizer = Sanitizer::default();
    let mut reader = Reader::new(naming, &sanitizer, Detail::Definitions);
    items.into_iter().for_each(|item| reader.add(&item));
    reader.finish()
}

fn read(definition: &Value) -> Tool {
    read_text(&definition.to_string())
}

fn read_text(json: &str) -> Tool {
    read_all(DOCS, [RawValue::from_string(json.into()).unwrap()]).remove(0)
}

fn patched(patch: Value) -> Value {
    let mut definition = complete();
    json_patch::merge(&mut definition, &patch);
    definition
}

fn complete() -> Value {
    json!({
        "name": "search",
        "title": "Search",
        "description": "Finds pages.\nUse it often. 👩‍💻 می‌خواهم",
        "icons": [{"src": "data:,"}],
        "inputSchema": {
            "$schema": "http://json-schema.org/draft-07/schema#",
            "type": "object",
            "properties": {
                "query": {"type": "string", "examples": [{"type": "array"}]},
                "tags": {"anyOf": [{"type": "array", "items": {"$ref": "#/$defs/tag"}}]},
            },
            "required": ["query"],
            "$defs": {"tag": {"const": "a", "x-order": 1}},
        },
        "outputSchema": {"type": "object", "properties": {"next": {"$ref": "#"}}},
        "annotations": {"readOnlyHint": true},
        "execution": {"taskSupport": "optional"},
        "_meta": {"vendor": "a"},
        "notInTheProtocol": null,
    })
}

fn pointers(value: &Value, at: &str) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(fields) => fields.iter().map(|(key, value)| (key.clone(), value)).collect(),
        Value::Array(items) => items.iter().enumerate().map(|(i, v)| (i.to_string(), v)).collect(),
        _ => return vec![at.into()],
    };
    children.iter().flat_map(|(key, value)| pointers(value, &format!("{at}/{key}"))).collect()
}

#[test]
fn a_change_in_any_field_changes_the_digest() {
    let leaves = pointers(&complete(), "");
    let mut digests = BTreeSet::from([read(&complete()).digest]);
    for pointer in &leaves {
        let mut changed = complete();
        *changed.pointer_mut(pointer).unwrap() = json!("changed");
        assert!(digests.insert(read(&changed).digest), "{pointer}");
    }
    assert_eq!(digests.len(), 20);
}

#[test]
fn the_digest_is_that_of_compact_json_with_sorted_keys() {
    // Specs store digests, so the way that they are computed must never change.
    let expected = "sha256:d537ab5cf723ec8182ab09e0f8be2ed05603c2b6983c9a81c1603489bcf32ba6";
    for json in [
        r#"{"inputSchema":{"properties":{},"type":"object"},"name":"a"}"#,
        r#"{ "name": "\u0061", "inputSchema": {"type": "object", "properties": { }} }"#,
    ] {
        assert_eq!(read_text(json).digest, expected);
    }
}

#[test]
fn finds_nothing_wrong_with_what_librechat_repairs_or_accepts() {
    let tool = read(&complete());
    assert_eq!((tool.problems, tool.definition), (vec![], complete()));
    let repaired = json!({"required": true, "$id": "#a b", "x-": 1, "pattern": "(?P<a>)"});
    let unused = json!({"type": "array", "minimum": "1"});
    let schema = json!({"properties": {"p": repaired}, "$defs": {"unused": unused}});
    assert_eq!(read(&patched(json!({"inputSchema": schema}))).problems, [""; 0]);
}

#[test]
fn names_each_problem_of_a_tool() {
    let parameter = |schema| json!({"inputSchema": {"properties": {"p": schema}}});
    for (patch, expected) in [
        (json!({"inputSchema": {"type": "array"}}), "tools: inputSchema.type must be `object`"),
        (json!({"inputSchema": null}), "tools: inputSchema is missing"),
        (json!({"name": 7}), "tools: name must be a string"),
        (parameter(json!(true)), "tools: inputSchema.properties.p must be"),
        (json!({"annotations": {"readOnlyHint": "yes"}}), "annotations.readOnlyHint must be"),
        (
            json!({"outputSchema": {"allOf": [{"$ref": "#/$defs/x"}]}}),
            "outputSchema.allOf.0.$ref does not resolve",
        ),
        (json!({"name": "files.read"}), "needs a name of only letters"),
        (json!({"name": "a".repeat(56)}), "a name of 65 characters"),
        (json!({"name": "3d_view"}), "Gemini"),
        (json!({"inputSchema": {"oneOf": [{}]}}), "`oneOf` at the root"),
        (json!({"inputSchema": {"properties": null}}), "no `properties`"),
        (json!({"inputSchema": {"properties": {"$top": {}}}}), "parameter named `$top`"),
        (parameter(json!({"anyOf": [{"type": "array"}]})), "array without `items`"),
        (
            parameter(json!({"type": "int"})),
            "Anthropic refuses: inputSchema.properties.p.type must",
        ),
        (parameter(json!({"exclusiveMinimum": true})), "p.exclusiveMinimum must be a number"),
        (parameter(json!({"items": [{}]})), "p.items must be a"),
        (json!({"description": "\u{1f3f4}\u{e0067}\u{e0062}\u{e0068}\u{e007f}"}), "U+E0067"),
        (json!({"description": "Adds.\u{e0049}"}), "U+E0049"),
        (json!({"description": "a\u{200d}b"}), "U+200D"),
        (parameter(json!({"description": "\u{1b}[8m"})), "U+001B"),
        (json!({"_meta": {"\u{202e}": 1}}), "U+202E"),
        (json!({"_meta": {"a": vec![0; 30_000]}}), "too large"),
    ] {
        let problems = read(&patched(patch)).problems;
        assert!(
            matches!(&problems[..], [one] if one.contains(expected)),
            "{expected}: {problems:?}"
        );
    }
    let mut longest = complete();
    longest["name"] = json!("a".repeat(55));
    assert_eq!(read(&longest).problems, [""; 0]);
}

#[test]
fn counts_a_name_as_this_version_of_librechat_sends_it() {
    let short_names = |version: &str, names: &[&str]| {
        let naming = Naming { version: Version::parse(version), ..DOCS };
        let items = names.iter().map(|name| to_raw_value(&patched(json!({"name": name}))).unwrap());
        let tools = read_all(naming, items).into_iter();
        Vec::from_iter(tools.map(|tool| (tool.short_name.is_some(), tool.problems.len())))
    };
    let long = format!("Docs_{}", "a".repeat(55));
    assert_eq!(short_names("", &[&long]), [(true, 0)]);
    assert_eq!(short_names("v0.8.8-rc2", &[&long]), [(true, 0)]);
    assert_eq!(short_names("v0.8.8-rc1", &[&long]), [(false, 1)]);
    assert_eq!(short_names("", &[&long, &long[5..]]), [(false, 1), (false, 0)]);
    assert_eq!(short_names("", &[&long, &long.to_lowercase()]), [(false, 1); 2]);
    assert_eq!(short_names("", &["docs_3d"]), [(true, 1)]);
    let kept = ["docs_", "docs_oauth", "docs_mcp_a", "docs_action_a", "docs2_a", "docé"];
    assert!(short_names("", &kept).iter().all(|(is_short, _)| !is_short));
}

#[test]
fn refuses_a_schema_that_is_built_to_be_expensive() {
    let chain = |length: usize, link: &dyn Fn(Value) -> Value| {
        let links = (0..length)
            .map(|n| (n.to_string(), link(json!({"$ref": format!("#/$defs/{}", n + 1)}))));
        let links = Value::from_iter(links.chain([(length.to_string(), json!({}))]));
        json!({"properties": {"p": {"$ref": "#/$defs/0"}}, "$defs": links})
    };
    let doubling = |next: Value| json!({"allOf": [next, next]});
    let pattern = |text: String| json!({"outputSchema": {"properties": {"p": {"pattern": text}}}});
    let copies = json!({"anyOf": vec![json!({"$ref": "#/$defs/big"}); 2000]});
    let big = json!({"big": {"description": "a".repeat(1 << 20)}});
    for patch in [
        json!({"inputSchema": chain(12, &|next| json!({"allOf": vec![next; 9]}))}),
        json!({"inputSchema": chain(60, &doubling)}),
        json!({"inputSchema": chain(3000, &|next| next)}),
        json!({"inputSchema": {"properties": {"p": copies}, "$defs": big}}),
        pattern(r"\p{L}".repeat(1000)),
        pattern("a|".repeat(5000)),
        pattern(format!("(?i:{})", r"[\P{L}]".repeat(50))),
    ] {
        assert_eq!(read(&patched(patch)).problems, ["is too large or too deeply nested to check"]);
    }
    // Ajv compiles each schema once, however many ways lead to it.
    assert_eq!(read(&patched(json!({"outputSchema": chain(60, &doubling)}))).problems, [""; 0]);
    // The deepest that is checked must fit on the stack.
    let deep = (0..99).fold(json!({"type": 1}), |inner, _| json!({"not": inner}));
    let deep = patched(json!({"inputSchema": {"additionalProperties": deep["not"]}}));
    assert!(read(&deep).problems[0].contains("Anthropic"));
    assert!(read(&patched(pattern("(".repeat(900)))).problems[0].contains("not a valid regular"));
    assert_eq!(read(&patched(pattern("|".repeat(900)))).problems, [""; 0]);

    // Many tools that each stay below the limit share one for the server.
    let wide =
        to_raw_value(&patched(json!({"inputSchema": {"examples": vec![0; 15_000]}}))).unwrap();
    let checked = read_all(DOCS, vec![wide; 30]).into_iter().filter(|it| it.problems.is_empty());
    assert_eq!(checked.count(), 26);
}

#[test]
fn shows_a_whole_definition_with_nothing_hidden() {
    let sanitizer = Sanitizer::new(&["s3cret-k3y".into()]);
    let long = "a".repeat(5000);
    let sent = json!({"a\u{200b}": [format!("{long}\u{e0049}\r\n👩‍💻 s3cret-k3y")], r"a\u{200b}": 1});
    let shown =
        json!({r"a\u{200b}": [format!("{long}\\u{{e0049}}\\u{{d}}\n👩‍💻 ***")], r"a\u{200b} (1)": 1});
    assert_eq!(sanitizer.reveal(&sent), shown);
}

#[test]
fn suggests_a_name_for_each_entry_that_matches_no_tool() {
    let remedy = |pattern: &str| {
        let tools = api::Tools { ask: vec![pattern.into()], ..Default::default() };
        let found = unmatched(&tools, &["read_note", "delete_notes", "a.b"], "them").pop();
        found.map(|(field, fault)| format!("{field} {fault:?}"))
    };
    for pattern in ["delete_notes", "*", "delete_*", "*_note", "*note*", "r*_*e", "a.*"] {
        assert_eq!(remedy(pattern), None, "{pattern}");
    }
    for pattern in ["delete_note", "delete-notes", "Delete_Notes", "deleteNotes", "delte_*"] {
        let remedy = remedy(pattern).unwrap();
        assert!(
            remedy.starts_with("spec.tools.ask[0]") && remedy.contains("is `delete_notes`"),
            "{remedy}"
        );
    }
    assert!(remedy("delete_.*").unwrap().contains("so write `delete_*`"));
    assert!(remedy("read_note*note").is_some() && remedy("*note*note*").is_some());
}

#[test]
fn says_what_servers_cost() {
    let severity = |bytes| cost::too_large(bytes).map(|finding| finding.severity.as_str());
    assert_eq!([200_000, 200_001, 800_001].map(severity), [None, Some("warning"), Some("error")]);

    let counts = [("jira", 98), ("grafana", 79), ("small", 30)].into();
    let crowded = |config: &Value| cost::crowded_model_specs(&config["modelSpecs"], &counts);
    let example = &MODEL_SPEC_TOOLS.example;
    let [failing, passing] = [example.failing, example.passing]
        .map(|yaml| crowded(&serde_saphyr::from_str(yaml).unwrap()));
    assert!(failing[0].problem.contains("`ops` has 177 tools (79 from `grafana`, 98 from `jira`)"));
    assert_eq!((failing.len(), passing.len()), (1, 0));
    let spec = |endpoint, servers: &[&str]| json!({"modelSpecs": {"list": [{"preset": {"endpoint": endpoint}, "mcpServers": servers}]}});
    assert_eq!(crowded(&spec("anthropic", &["jira", "grafana"])), []);
    assert_eq!(crowded(&spec("openAI", &["jira", "jira", "small", "unprobed"])), []);
}

#[test]
fn reads_any_json_as_a_tool_with_a_problem() {
    let deep = "[".repeat(5000) + &"]".repeat(5000);
    for json in ["null", "7", "[]", r#""\ud800""#, r#"{"name": ""}"#, &deep] {
        let tool = read_text(json);
        assert!(tool.name.starts_with("(unnamed ") && tool.problems.len() == 1, "{tool:?}");
    }
}

#[test]
fn finds_repeated_names_and_too_many_tools() {
    let tool = read(&complete());
    let twice = problems(&[tool.clone(), tool.clone()]);
    assert_eq!(twice, ["`search` is listed more than once, and LibreChat keeps only one"]);
    let many: Vec<_> = (0..129).map(|n| Tool { name: format!("t{n}"), ..tool.clone() }).collect();
    assert_eq!(problems(&many), ["it offers 129 tools, and OpenAI refuses more than 128"]);
    assert_eq!(problems(&many[1..]), [""; 0]);
}

#[test]
fn a_servers_text_is_cut_escaped_and_rid_of_credentials() {
    let sanitizer = Sanitizer::new(&["s3cret".into(), "s3cret-and-more".into(), "a".into()]);
    assert_eq!(sanitizer.clean("a s3cret-and-more s3cret", 80), "a *** ***");
    assert_eq!(sanitizer.clean("a\n\u{1b}[2J\u{202e}é", 80), r"a\u{a}\u{1b}[2J\u{202e}é");
    assert_eq!(sanitizer.clean("éééés3cret", 5), "éééé*...");
    assert_eq!(sanitizer.clean(&"\0".repeat(1000), 10), r"\u{0}\u{0}...");
}

#[test]
fn tells_added_changed_and_removed_tools_apart_in_any_order() {
    let describe = |before: &str, after: &str| {
        let pairs = |list: &str| -> Vec<(String, String)> {
            list.split(' ').map(|pair| (pair[..1].into(), pair[1..].into())).collect()
        };
        let (before, after) = (pairs(before), pairs(after));
        let [before, after] = [&before, &after].map(|list| list.iter().map(|(n, d)| (n, d)));
        let changes = Changes::between(before, after);
        (changes.to_string(), changes.has_new_definitions())
    };
    assert_eq!(describe("a1 b1", "b1 a1"), (String::new(), false));
    assert_eq!(describe("a1 b1", "a1"), ("removed `b`".into(), false));
    assert_eq!(describe("a1 b1", "a2 c1"), ("added `c`; changed `a`; removed `b`".into(), true));
    assert_eq!(describe("aany b1", "a2 b1"), (String::new(), false));
    assert_eq!(describe("aany bany", "a2 c1"), ("added `c`; removed `b`".into(), true));
    // A pin holds when more or less of a name is masked.
    let [name, masked, digest] = ["use_key", "use_***", "1"].map(String::from);
    assert!(Changes::between([(&name, &digest)], [(&masked, &digest)]).is_empty());
    // A second tool of an approved name must not pass as the first.
    assert_eq!(describe("a1", "a2 a1"), ("changed `a`".into(), true));
}

#[test]
fn the_examples_of_the_probes_rules_hold() {
    let [invalid, changed] = [&PROBE_RULES[0], &PROBE_RULES[1]].map(|rule| {
        [rule.example.failing, rule.example.passing]
            .map(|yaml| read(&serde_saphyr::from_str(yaml).unwrap()))
    });
    assert_eq!(invalid.map(|tool| tool.problems.len()), [1, 0]);
    assert_ne!(changed[0].digest, changed[1].digest);
}

#[test]
fn unwire_refuses_a_server_for_an_added_or_changed_tool_and_not_for_a_removed_one() {
    let reason = |on_change: &str, offered: Value| {
        let tools = json!({"approved": {"a": "1", "b": "1"}, "onChange": on_change});
        let spec = serde_json::from_value(json!({"mode": "external", "tools": tools})).unwrap();
        let tools = serde_json::from_value(offered).unwrap();
        refusal(&spec, Some(&api::ProbeStatus { tools, ..Default::default() })).map(|it| it.reason)
    };
    let one = |name, digest| json!([{"name": name, "digest": digest}]);
    assert_eq!(reason("Unwire", one("a", "1")), None);
    assert_eq!(reason("Unwire", one("a", "2")), Some(crate::policy::Reason::ToolsChanged));
    assert_eq!(reason("Unwire", one("c", "1")), Some(crate::policy::Reason::ToolsChanged));
    assert_eq!(reason("Report", one("c", "1")), None);
}
