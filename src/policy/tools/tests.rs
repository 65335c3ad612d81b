use std::collections::BTreeSet;

use serde_json::{json, value::to_raw_value};

use super::*;

fn read(definition: &Value) -> Tool {
    Tool::read(&to_raw_value(definition).unwrap(), "docs", &Sanitizer::default())
}

fn read_text(json: &str) -> Tool {
    Tool::read(&RawValue::from_string(json.into()).unwrap(), "docs", &Sanitizer::default())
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
    assert_eq!((tool.problems, &*tool.summary), (vec![], "Finds pages."));
}

#[test]
fn names_each_problem_of_a_tool() {
    let parameter = |schema| json!({"inputSchema": {"properties": {"p": schema}}});
    for (patch, expected) in [
        (json!({"inputSchema": {"type": "array"}}), "tools: inputSchema must be a schema with"),
        (json!({"inputSchema": null}), "tools: inputSchema must be"),
        (json!({"name": 7}), "tools: name must be a string"),
        (parameter(json!(true)), "tools: inputSchema.properties must be"),
        (json!({"annotations": {"readOnlyHint": "yes"}}), "annotations.readOnlyHint must be"),
        (
            json!({"outputSchema": {"allOf": [{"$ref": "#/$defs/x"}]}}),
            "a `$ref` that does not resolve",
        ),
        (json!({"name": "files.read"}), "needs a name of only letters"),
        (json!({"name": "a".repeat(56)}), "a name of 65 characters"),
        (json!({"name": "3d_view"}), "Gemini"),
        (json!({"inputSchema": {"oneOf": [{}]}}), "`oneOf` at the root"),
        (json!({"inputSchema": {"properties": null}}), "no `properties`"),
        (json!({"inputSchema": {"properties": {"$top": {}}}}), "parameter named `$top`"),
        (parameter(json!({"anyOf": [{"type": "array"}]})), "array without `items`"),
        (json!({"description": "Adds.\u{e0049}"}), "U+E0049"),
        (json!({"description": "a\u{200d}b"}), "U+200D"),
        (parameter(json!({"description": "\u{1b}[8m"})), "U+001B"),
        (json!({"_meta": {"\u{202e}": 1}}), "U+202E"),
        (json!({"_meta": {"a": vec![0; 30_000]}}), "too large"),
    ] {
        let mut definition = complete();
        json_patch::merge(&mut definition, &patch);
        let problems = read(&definition).problems;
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
    // A pin holds when more or less of a name is masked.
    let [name, masked, digest] = ["use_key", "use_***", "1"].map(String::from);
    assert!(Changes::between([(&name, &digest)], [(&masked, &digest)]).is_empty());
    // A second tool of an approved name must not pass as the first.
    assert_eq!(describe("a1", "a2 a1"), ("changed `a`".into(), true));
}

#[test]
fn the_examples_of_the_probes_rules_hold() {
    let [invalid, changed] = [&RULES[0], &RULES[1]].map(|rule| {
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
