//! Misspelled fields of a ChatUI. Its schema keeps unknown fields, so the API server accepts them.

use std::sync::LazyLock;

use kube::CustomResourceExt;
use serde_json::{Value, json};

use crate::{
    api::ChatUi,
    policy::{
        fault::Fault,
        finding::Finding,
        rule::{Class, Example, Rule},
    },
    text::printable,
};

pub const FIELD_MISSPELLED: Rule = Rule {
    id: "field-misspelled",
    class: Class::Spec,
    summary: "A ChatUI has no field that looks like a misspelling of a known field",
    reason: "A ChatUI preserves unknown fields for other operators. A misspelled `mcpRefs` would \
             be kept too, and LibreChat would restart with no servers.",
    example: Example::chat_ui("{mcpRef: []}", "{mcpRefs: [], mongo: {replicas: 3}}"),
    checks: &[],
};

static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
    json!(ChatUi::crd())["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
        .take()
});

/// Takes the spec as it was written, since the typed one has lost its unknown fields.
pub fn misspelled_fields(spec: &Value) -> Vec<Finding> {
    let mut findings = Vec::new();
    check_object(&SCHEMA, spec, "spec", &mut findings);
    findings
}

fn check_object(schema: &Value, object: &Value, path: &str, findings: &mut Vec<Finding>) {
    let Some((known, fields)) = schema["properties"].as_object().zip(object.as_object()) else {
        return;
    };
    for (key, value) in fields {
        let path = || format!("{path}.{}", printable(key));
        if let Some(schema) = known.get(key) {
            check_object(schema, value, &path(), findings);
        } else if let Some(meant) = known.keys().find(|name| is_near_miss(key, name)) {
            let fault = Fault::new("there is no such field", format!("did you mean `{meant}`?"));
            findings.push(Finding::new(&FIELD_MISSPELLED, path(), fault));
        }
    }
}

/// Stricter than the matching for "did you mean" hints, because a match denies the request: `ssl`
/// is not `sso`, and `egress` is not `ingress`.
fn is_near_miss(key: &str, name: &str) -> bool {
    let letters = |text: &str| printable(text).to_lowercase().replace(['_', '-'], "");
    let (key, name) = (letters(key), letters(name));
    let sorted = |text: &str| {
        let mut bytes = text.as_bytes().to_vec();
        bytes.sort_unstable();
        bytes.dedup();
        bytes
    };
    match (strsim::damerau_levenshtein(&key, &name), name.len()) {
        (0, _) | (1, 5..) | (2, 9..) => true,
        // In a short name, only a swapped or a doubled letter.
        (1, _) => {
            key.len() >= name.len() && sorted(&key) == sorted(&name) && key != format!("{name}s")
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refuses_near_misses_of_our_fields_and_no_other_field() {
        let fields =
            |spec: Value| Vec::from_iter(misspelled_fields(&spec).into_iter().map(|it| it.field));
        for key in [
            "mcpRef",
            "mcprefs",
            "mcp_refs",
            "mpcRefs",
            "libreChat",
            "librecaht",
            "ingres",
            "SSO",
            "sos",
        ] {
            assert_eq!(fields(json!({key: 1})), [format!("spec.{key}")]);
        }
        let nested = json!({"ingress": {"hots": 1, "hosts": 1, "port": 1}, "sso": {"isuer": 1, "issuerRef": 1}});
        assert_eq!(fields(nested), ["spec.ingress.hots", "spec.sso.isuer"]);
        for key in ["ssl", "ssh", "egress", "mongo", "mcp", "libre", "ingressClass", "version", ""]
        {
            assert_eq!(fields(json!({key: {"mcpRef": 1}})), [""; 0], "{key}");
        }
    }
}
