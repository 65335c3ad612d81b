//! Findings as SARIF 2.1.0, for code scanning.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::entry::Row;
use crate::lint::all_rules;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn log<'a>(rows: impl Iterator<Item = Row<'a>>) -> serde_json::Result<String> {
    let mut used = BTreeSet::new();
    let results: Vec<_> = rows.inspect(|row| _ = used.insert(row.rule)).map(result).collect();
    let rules = all_rules().filter(|rule| used.contains(rule.id)).map(|rule| {
        json!({
            "id": rule.id,
            "shortDescription": message(rule.summary),
            "fullDescription": message(rule.reason),
            "help": message(&format!("`kubectl mcp explain {}` shows examples.", rule.id)),
        })
    });
    let driver = json!({"name": "kubectl-mcp", "version": env!("CARGO_PKG_VERSION"), "rules": Vec::from_iter(rules)});
    let mut log = json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}}],
    });
    log["runs"][0]["results"] = results.into();
    serde_json::to_string_pretty(&log)
}

/// A single brace starts a placeholder, so a literal one is doubled (SARIF 2.1.0, 3.11.5).
fn message(text: &str) -> Value {
    json!({"text": text.replace('{', "{{").replace('}', "}}")})
}

fn result(row: Row) -> Value {
    let mut location = json!({});
    if let Some(file) = row.file {
        let path = file.replace(std::path::MAIN_SEPARATOR, "/");
        let uri = utf8_percent_encode(path.trim_start_matches("./"), ESCAPED).to_string();
        location["physicalLocation"] =
            json!({"artifactLocation": {"uri": uri}, "region": {"startLine": row.line}});
    }
    if let Some(object) = row.object {
        location["logicalLocations"] = json!([{"fullyQualifiedName": object, "kind": "resource"}]);
    }
    let text =
        if row.field.is_empty() { row.message } else { format!("{}: {}", row.field, row.message) };
    json!({"ruleId": row.rule, "level": row.severity, "message": message(&text), "locations": [location]})
}
